import { withNotices } from "../core/messages.ts";
import type { Attribute, EventLog, Layout } from "../log/log.ts";
import { localClock } from "../log/time-zone.ts";

type Changing<T> = { -readonly [Key in keyof T]: T[Key] };

export type OpenColumn = Changing<Attribute>;

/** A log that starts empty, so that a rule can be read before its events are known. */
export interface OpenLog extends Changing<EventLog> {
  activity: { codes: Int32Array; texts: string[] };
  attributes: OpenColumn[];
}

export function openLog(name: string, layout: Layout): OpenLog {
  return {
    name,
    layout,
    caseIds: [],
    caseStart: new Int32Array(1),
    activity: { codes: new Int32Array(), texts: [""] },
    time: new Float64Array(),
    attributes: [],
    localClock: localClock(layout.timeZone),
    strayEvents: 0,
    ...withNotices([]),
  };
}

export function addColumn(
  log: OpenLog,
  name: string,
  known: Partial<Pick<Attribute, "type" | "level">> = {},
): OpenColumn {
  const { type = "empty", level = "event" } = known;
  const decimalMark = log.layout.decimalMark ?? ".";
  const column = { name, type, level, perCase: false, decimalMark, codes: new Int32Array(), texts: [""] };
  log.attributes.push(column);
  return column;
}
