import type { MonitorBackend } from "../backends/backend.ts";

/** In Prometheus's text format. Labels never hold a user's text. */
export function metricsOf(watch: MonitorBackend): string {
  const trackers = watch.trackers();
  const { counts, drift } = watch.station;
  const cases = (shelf: "open" | "ended" | "alarmed"): number =>
    trackers.reduce((total, { registry }) => total + registry.counts[shelf], 0);
  const outcomes = (["scored", "repeated", "closed", "refused"] as const).map(
    (own) => [`{outcome="${own}"}`, counts[own]] as const,
  );
  const metrics: [name: string, help: string, values: number | (readonly [labels: string, value: number])[]][] = [
    ["events_total", "Events since the start, by what became of them", outcomes],
    ["late_events_total", "Events that came after a later one of their case", counts.late],
    [
      "new_activity_events_total",
      "Events with an activity that the model's training never saw",
      drift.newActivityEvents,
    ],
    ["alarms_total", "Alarms since the start", counts.alarms],
    ["crowded_out_cases_total", "Open cases that left memory for lack of room", counts.crowdedOut],
    ["open_cases", "Cases that are running", cases("open")],
    ["remembered_cases", "Cases that have ended, and are not forgotten yet", cases("ended") + cases("alarmed")],
    ["score_drift", "1 while the scores differ from those in training", Number(!!drift.shift)],
    ["missing_attributes", "Attributes that the model reads and no event has had", drift.missing.length],
    ["partitions", "Partitions that this monitor has", trackers.length],
    ["resident_memory_bytes", "The memory of the process", process.memoryUsage.rss()],
  ];
  return metrics
    .flatMap(([name, help, values]) => [
      `# HELP offpath_${name} ${help}\n# TYPE offpath_${name} ${name.endsWith("_total") ? "counter" : "gauge"}\n`,
      ...(typeof values === "number" ? [["", values]] : values).map(
        ([labels, value]) => `offpath_${name}${labels} ${value}\n`,
      ),
    ])
    .join("");
}
