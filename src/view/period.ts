import { type EventLog, timeSpan } from "../log/log.ts";
import { clockFor, SPELLINGS } from "./formats.ts";

/** The earliest and the latest time of a log, as it wrote them; empty in a log without times. */
export function periodOf(log: EventLog): { time: number; offset?: number }[] {
  const span = timeSpan(log);
  return (span ? [span.first, span.last] : []).map((time) => ({
    time,
    offset: log.offsets?.[log.time.includes(time) ? log.time.indexOf(time) : (log.began?.indexOf(time) ?? 0)],
  }));
}

export function periodText(log: EventLog): string {
  const ends = periodOf(log);
  if (!ends.length) return "no times";
  const { name, text } = clockFor(log.layout.timeZone ?? "UTC", ends, SPELLINGS.seconds);
  const period = ends.map(text).join(" to ");
  return ends[0].offset === ends[1].offset ? `${period} ${name}` : period;
}
