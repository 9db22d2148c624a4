import { gathered } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { message, option, said, withNotices } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { columnsNamedFor, matcherOf } from "../log/column-names.ts";
import type { EventLog, Layout, TextColumn } from "../log/log.ts";
import { type DecimalMark, numbersOf } from "../log/values.ts";
import { typeAttributes, type UntypedAttribute } from "./columns/attribute-types.ts";
import { findLifecycle } from "./columns/lifecycle-column.ts";
import { respelled, shownText } from "./columns/respelled.ts";
import type { TextColumnBuilder } from "./columns/text-column.ts";
import { LIMITS } from "./limits.ts";
import { orderEvents } from "./rows/event-order.ts";
import type { ReadSettings } from "./settings.ts";
import { dateFormatOf } from "./time/date-pattern.ts";
import { type EventTimes, withoutStrayTimes } from "./time/stray-times.ts";

/** What a reader collects, with the events in file order. */
export interface LogParts extends EventTimes {
  readonly layout: Omit<Layout, "ignore" | "timeZone" | "lifecycleColumn" | "resourceColumn">;
  readonly caseIds: readonly string[];
  readonly caseOfEvent: Int32Array;
  readonly activity: TextColumn;
  readonly eventColumns: readonly TextColumnBuilder[];
  readonly caseColumns: readonly TextColumnBuilder[];
  readonly likelyMark: DecimalMark;
  readonly strayEvents: number;
  /** Whether the events are the rows of a table, which may have the newest first. */
  readonly areRows?: boolean;
}

/** Orders the events, and decides what the remaining columns are. */
export function assembleLog(parts: LogParts, settings: ReadSettings): EventLog {
  const { layout, caseIds, caseOfEvent, eventColumns } = parts;
  const { notices, choices } = settings;
  const events = caseOfEvent.length;
  if (events * eventColumns.length > LIMITS.cells)
    throw new InputError(
      "too-many-cells",
      said`${settings.file} has over 2 billion cells, counting each event in each column. Leave out columns with ${option("ignore")}.`,
      { file: settings.file, limit: LIMITS.cells },
    );
  const times = withoutStrayTimes(parts, settings);
  const time = times.time ?? new Float64Array(events).fill(Number.NaN);
  if (!times.time && events)
    notices.push(message("no-times", "The log has no times, so events keep the order of the file."));
  const activity = respelled(parts.activity, shownText);
  const { caseStart, order } = orderEvents({
    caseOfEvent,
    cases: caseIds.length,
    activities: activity.codes,
    time,
    sorting: sortingOf(eventColumns, events),
    areRows: parts.areRows ?? false,
    notices,
  });
  const ordered = <T extends Int32Array | Float64Array>(values: T): T => (order ? gathered(values, order) : values);

  const names = eventColumns.map(({ name }) => name);
  const activities = ordered(activity.codes);
  const codesOf = (column: TextColumnBuilder): Int32Array => ordered(column.finish(events).codes);
  const lifecycle = findLifecycle(
    eventColumns,
    { caseStart, activities, codesOf },
    settings.remembered?.lifecycleColumn,
  );
  const resourceColumn: string | undefined = names[columnsNamedFor("resource", names)[0]];
  const untyped = [
    ...parts.caseColumns.map((column) => ({
      ...respelled(column.finish(caseIds.length), shownText),
      name: column.name,
      level: "case" as const,
      perCase: true,
    })),
    ...eventColumns.map((column) => {
      const { texts, codes } = respelled(column.finish(events), shownText);
      return levelled(column.name, texts, ordered(codes), caseStart);
    }),
  ];
  // A typed number has no mark, and comes with a dot. A column of text can still prove a comma.
  const isTyped = !["csv", "xes", "objects"].includes(layout.format);
  const decimalMark = isTyped ? "." : (choices.decimalMark ?? (layout.format === "xes" ? "." : undefined));
  const hints = {
    decimalMark,
    rememberedMark: settings.remembered?.decimalMark,
    likelyMark: parts.likelyMark,
    resourceColumn,
  };
  const attributes = typeAttributes(untyped, hints, notices);
  const marked = attributes.find(({ type, texts }) => type === "number" && texts.some((text) => /[.,]/.test(text)));
  for (const glob of [choices.ignore ?? []].flat()) {
    if (!layout.ignored.some(matcherOf([glob])))
      notices.push(
        message("unmatched-glob", said`${option("ignore")} ${quoted(glob)} matches no column of this log.`, {
          option: "ignore",
          glob,
        }),
      );
  }
  return {
    name: settings.file,
    layout: {
      ...layout,
      ...(times.time ? timeLayout(layout, settings) : { timeColumn: undefined, startColumn: undefined }),
      lifecycleColumn: lifecycle?.name,
      resourceColumn,
      timeZone: settings.timeZone,
      decimalMark: layout.format === "csv" ? marked?.decimalMark : undefined,
      ignore: settings.ignore,
    },
    caseIds,
    caseStart,
    activity: { codes: activities, texts: activity.texts },
    time: ordered(time),
    offsets: times.offsets && ordered(times.offsets),
    began: times.began && ordered(times.began),
    phase: lifecycle?.phase,
    attributes,
    localClock: settings.clock,
    strayEvents: parts.strayEvents,
    ...withNotices(notices),
  };
}

/** What a later log must know to read its times in the same way. */
function timeLayout({ dateOrder }: LogParts["layout"], { pattern, unit }: ReadSettings): Partial<Layout> {
  return {
    ...(pattern && { dateFormat: pattern.text, dateOrder: dateOrder ?? dateFormatOf(pattern.text).order }),
    ...(unit && { timeUnit: unit.name }),
  };
}

/** Celonis and bupaR order the events of one moment by a column of their own. */
function sortingOf(columns: readonly TextColumnBuilder[], events: number): Float64Array | undefined {
  const column = columns.find(({ name }) => /^(_sorting|\.order)$/i.test(name))?.finish(events);
  return column && gathered(numbersOf({ ...column, decimalMark: "." }), column.codes);
}

/** Finds whether a column belongs to the case, and stores it once a case if every event repeats it. */
function levelled(name: string, texts: readonly string[], codes: Int32Array, caseStart: Int32Array): UntypedAttribute {
  const caseCodes = new Int32Array(caseStart.length - 1);
  let repeated = true;
  for (let caseIndex = 0; caseIndex < caseCodes.length; caseIndex++) {
    const first = caseStart[caseIndex];
    let value = 0;
    for (let event = first; event < caseStart[caseIndex + 1]; event++) {
      const code = codes[event];
      if (code !== codes[first]) repeated = false;
      if (code && value && code !== value) return { name, texts, codes, level: "event", perCase: false };
      value ||= code;
    }
    caseCodes[caseIndex] = value;
  }
  return { name, texts, codes: repeated ? caseCodes : codes, level: "case", perCase: repeated };
}
