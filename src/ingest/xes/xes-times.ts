import type { DateOrder } from "../../log/time-units.ts";
import type { TextColumnBuilder } from "../columns/text-column.ts";
import { findTimes } from "../rows/find-times.ts";
import { FreeColumns } from "../rows/free-columns.ts";
import type { ReadSettings } from "../settings.ts";
import type { EventTimes } from "../time/stray-times.ts";
import { TimeColumn } from "../time/time-column.ts";
import { looksLikeWrittenTime } from "../time/time-format.ts";

const SAMPLE_VALUES = 50;

export interface NamedTimes {
  readonly name: string;
  readonly column: TimeColumn;
}

export interface XesTimes extends EventTimes {
  readonly layout: { readonly timeColumn?: string; readonly startColumn?: string; readonly dateOrder?: DateOrder };
}

/**
 * When each event ended and began. Beside the `standard` time, the attributes that tell this are found as the columns
 * of a table are, and are removed from `columns`. `lines` has the line of each event.
 */
export function xesTimes(
  standard: NamedTimes | undefined,
  columns: TextColumnBuilder[],
  lines: Int32Array,
  settings: ReadSettings,
): XesTimes {
  const found = timeAttributes(standard?.name, columns, settings);
  const [time = standard, start] = found.map((attribute) => attribute && parsed(attribute, lines, settings));
  for (const attribute of found) if (attribute) columns.splice(columns.indexOf(attribute), 1);
  if (!time) return { layout: {} };
  const { times, offsets, order } = time.column.finish(lines.length, start?.column);
  const layout = { timeColumn: time.name, startColumn: start?.name, dateOrder: order };
  if (!start) return { layout, time: times, offsets };
  const { times: began, offsets: beganOffsets } = start.column.finish(lines.length, time.column);
  const allOffsets = offsets ?? (beganOffsets && new Int32Array(lines.length));
  // Work that has begun and not ended is placed at its start.
  for (let event = 0; event < times.length; event++) {
    if (!Number.isNaN(times[event])) continue;
    times[event] = began[event];
    if (allOffsets) allOffsets[event] = beganOffsets?.[event] ?? 0;
  }
  return { layout, time: times, offsets: allOffsets, began, beganOffsets };
}

/** The attribute of the time, unless there is a standard one, and that of the start. */
function timeAttributes(standard: string | undefined, columns: TextColumnBuilder[], settings: ReadSettings) {
  const names = [...columns.map(({ name }) => name), ...(standard ? [standard] : [])];
  // Each attribute is judged by its first distinct values, wherever their events are.
  const rows = Array.from({ length: SAMPLE_VALUES }, (_, at) => columns.map(({ texts }) => texts[at + 1] ?? ""));
  const table = new FreeColumns(names, rows, settings);
  const told = { start: table.told("start"), time: standard ? [table.take(columns.length)] : [] };
  for (const column of table.all)
    if (!table.values(column).some((text) => /\D/.test(text) && looksLikeWrittenTime(text, settings)))
      table.take(column);
  const { time, start } = findTimes(table, told);
  return [time, start].map((moment): TextColumnBuilder | undefined => moment && columns[moment.column]);
}

function parsed(attribute: TextColumnBuilder, lines: Int32Array, settings: ReadSettings): NamedTimes {
  const { name, texts } = attribute;
  const column = new TimeColumn(name, settings);
  for (let event = 0; event < lines.length; event++) column.set(event, texts[attribute.code(event)], lines[event]);
  return { name, column };
}
