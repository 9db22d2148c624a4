import { Counter, Gauge, Registry } from "prom-client";
import type { MonitorBackend } from "../backends/backend.ts";
import type { Sender } from "../delivery/sender.ts";
import type { CaseStatus } from "../engine/case-registry.ts";
import { addAlarmMetrics } from "./alarm-metrics.ts";

/** A service's own registry, which reads the monitor's counts at each scrape. Labels never hold a user's text. */
export function metricsOf(backend: MonitorBackend, sender?: Sender): Registry {
  const { context } = backend;
  const { counts } = context;
  const registry = new Registry();
  const registers = [registry];
  const counter = (name: string, help: string, read: () => number): Counter =>
    new Counter({
      name,
      help,
      registers,
      collect() {
        this.reset();
        this.inc(read());
      },
    });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  const cases = (status: CaseStatus): number =>
    backend.trackers().reduce((total, tracker) => total + tracker.registry.counts[status], 0);

  new Counter({
    name: "offpath_events_total",
    help: "Events since the start, by what became of them",
    labelNames: ["outcome"],
    registers,
    collect() {
      this.reset();
      for (const outcome of ["scored", "repeated", "closed", "refused"] as const)
        this.inc({ outcome }, counts[outcome]);
    },
  });
  counter("offpath_late_events_total", "Events that came after a later one of their case", () => counts.late);
  counter(
    "offpath_new_activity_events_total",
    "Events with an activity that the model's training never saw",
    () => context.drift.newActivityEvents,
  );
  counter("offpath_alarms_total", "Alarms since the start", () => counts.alarms);
  counter("offpath_crowded_out_cases_total", "Open cases that left memory for lack of room", () => counts.crowdedOut);
  gauge("offpath_open_cases", "Cases that are running", () => cases("open"));
  gauge(
    "offpath_remembered_cases",
    "Cases that have ended, and are not forgotten yet",
    () => cases("ended") + cases("alarmed"),
  );
  gauge("offpath_score_drift", "1 while the scores differ from those in training", () => Number(!!context.drift.shift));
  gauge(
    "offpath_missing_attributes",
    "Attributes that the model reads and no event has had",
    () => context.drift.missing.length,
  );
  gauge("offpath_partitions", "Partitions that this monitor has", () => backend.trackers().length);
  gauge("offpath_resident_memory_bytes", "The memory of the process", () => process.memoryUsage.rss());
  addAlarmMetrics(registry, backend, sender);
  return registry;
}
