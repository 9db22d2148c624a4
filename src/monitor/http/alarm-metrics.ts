import { Counter, Gauge, type Registry } from "prom-client";
import type { MonitorBackend } from "../backends/backend.ts";
import type { Sender } from "../delivery/sender.ts";
import { precisionOf } from "../outcomes/precision.ts";
import { promptly } from "./promptly.ts";

/** Deliveries and outcomes. A figure that is not known, or that the store does not give in time, has no sample. */
export function addAlarmMetrics(registry: Registry, backend: MonitorBackend, sender?: Sender): void {
  const registers = [registry];
  type Sample = [labels: Record<string, string>, value: number];
  const gauge = (name: string, help: string, labelNames: string[], read: () => Promise<Sample[]>): Gauge =>
    new Gauge({
      name,
      help,
      labelNames,
      registers,
      async collect() {
        const samples = await promptly(backend, read);
        this.reset();
        for (const [labels, value] of samples ?? []) this.set(labels, value);
      },
    });
  const { outcomes, outbox } = backend.records;

  gauge(
    "offpath_alarm_outcomes",
    "The alarms on record, by what their cases turned out to be",
    ["outcome"],
    async () => {
      const { total } = precisionOf(await outcomes.days(), "month");
      return (["deviant", "normal", "unanswered"] as const).map((outcome) => [{ outcome }, total[outcome]]);
    },
  );
  gauge(
    "offpath_alarm_precision",
    "The share of deviants among the alarms with an outcome, and its 95% interval: in all, and in the last 30 days",
    ["period", "value"],
    async () => {
      const tallies = precisionOf(await outcomes.days(), "month");
      return (["total", "recent"] as const).flatMap((period): Sample[] => {
        const { precision, interval } = tallies[period];
        if (precision === null || !interval) return [];
        const values = { estimate: precision, low: interval[0], high: interval[1] };
        return Object.entries(values).map(([value, share]) => [{ period, value }, share]);
      });
    },
  );
  gauge("offpath_webhook_deliveries", "Alarms that the webhook has not taken", ["state"], async () =>
    Object.entries(await outbox.backlog()).map(([state, count]) => [{ state }, count]),
  );
  new Counter({
    name: "offpath_webhook_attempts_total",
    help: "Requests to the webhook since the start, by what became of them",
    labelNames: ["result"],
    registers,
    collect() {
      this.reset();
      this.inc({ result: "delivered" }, sender?.counts.delivered ?? 0);
      this.inc({ result: "failed" }, sender?.counts.failedAttempts ?? 0);
    },
  });
}
