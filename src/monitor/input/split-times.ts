import { momentIn } from "../../ingest/time/clock-columns.ts";
import type { TimeFormat } from "../../ingest/time/time-format.ts";
import type { SplitTime } from "../../log/log.ts";
import { fieldNamed, textOf } from "./field-values.ts";

/** A time that an event gives in several fields, as the training log did. Undefined if it lacks one of them. */
export function splitTimeIn(record: object, split: SplitTime | undefined, format: TimeFormat): unknown {
  if (!split) return undefined;
  const { date, clock, half, clockUnit } = split;
  const parts = [date, clock, half].map((name) => (name === undefined ? "" : fieldNamed(record, name)));
  if (parts.includes(undefined)) return undefined;
  const moment = { column: 0, clock: clock ? 1 : undefined, half: half ? 2 : undefined, clockUnit };
  return momentIn(parts.map(textOf), moment, format) || undefined;
}
