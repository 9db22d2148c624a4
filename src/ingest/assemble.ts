import { accumulate, gathered } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { message, option, said, withNotices } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { columnsNamedFor, matcherOf } from "../log/column-names.ts";
import { Phase, phaseOf } from "../log/lifecycle.ts";
import type { EventLog, Layout, TextColumn } from "../log/log.ts";
import { type DecimalMark, numbersOf } from "../log/values.ts";
import { typeAttributes, type UntypedAttribute } from "./columns/attribute-types.ts";
import type { TextColumnBuilder } from "./columns/text-column.ts";
import { LIMITS } from "./limits.ts";
import type { ReadSettings } from "./settings.ts";

/** What a reader collects, with the events in file order. */
export interface LogParts {
  readonly layout: Omit<Layout, "ignore" | "timeZone" | "lifecycleColumn" | "resourceColumn">;
  readonly caseIds: readonly string[];
  readonly caseOfEvent: Int32Array;
  readonly activity: TextColumn;
  readonly time?: Float64Array;
  readonly offsets?: Int32Array;
  readonly began?: Float64Array;
  readonly eventColumns: readonly TextColumnBuilder[];
  readonly caseColumns: readonly TextColumnBuilder[];
  readonly likelyMark: DecimalMark;
  readonly strayEvents: number;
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
  const time = parts.time ?? new Float64Array(events).fill(Number.NaN);
  if (!parts.time && events)
    notices.push(message("no-times", "The log has no times, so events keep the order of the file."));
  const { caseStart, order } = orderEvents(caseOfEvent, caseIds.length, time, sortingOf(eventColumns, events));
  const ordered = <T extends Int32Array | Float64Array>(values: T): T => (order ? gathered(values, order) : values);

  const names = eventColumns.map(({ name }) => name);
  const lifecycle: TextColumnBuilder | undefined = eventColumns[columnsNamedFor("lifecycle", names)[0]];
  const resourceColumn: string | undefined = names[columnsNamedFor("resource", names)[0]];
  const untyped = [
    ...parts.caseColumns.map((column) => ({
      ...column.finish(caseIds.length),
      name: column.name,
      level: "case" as const,
      perCase: true,
    })),
    ...eventColumns.map((column) =>
      levelled(column.name, column.texts, ordered(column.finish(events).codes), caseStart),
    ),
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
      lifecycleColumn: lifecycle?.name,
      resourceColumn,
      timeZone: settings.timeZone,
      decimalMark: layout.format === "csv" ? marked?.decimalMark : undefined,
      ignore: settings.ignore,
    },
    caseIds,
    caseStart,
    activity: { codes: ordered(parts.activity.codes), texts: parts.activity.texts },
    time: ordered(time),
    offsets: parts.offsets && ordered(parts.offsets),
    began: parts.began && ordered(parts.began),
    phase: lifecycle && phasesOf(lifecycle.texts, ordered(lifecycle.finish(events).codes)),
    attributes,
    localClock: settings.clock,
    strayEvents: parts.strayEvents,
    ...withNotices(notices),
  };
}

/** Celonis orders the events of one moment by a column of its own. */
function sortingOf(columns: readonly TextColumnBuilder[], events: number): Float64Array | undefined {
  const column = columns.find(({ name }) => /^_sorting$/i.test(name))?.finish(events);
  return column && gathered(numbersOf({ ...column, decimalMark: "." }), column.codes);
}

/** Groups events by case and sorts each case by time. `order` is left out when the file has that order already. */
function orderEvents(caseOfEvent: Int32Array, cases: number, time: Float64Array, sorting?: Float64Array) {
  const compare = (a: number, b: number): number => time[a] - time[b] || (sorting ? sorting[a] - sorting[b] : 0);
  const caseStart = new Int32Array(cases + 1);
  for (let event = 0; event < caseOfEvent.length; event++) caseStart[caseOfEvent[event] + 1]++;
  const next = accumulate(caseStart).slice();
  const order = new Int32Array(caseOfEvent.length);
  for (let event = 0; event < order.length; event++) order[next[caseOfEvent[event]]++] = event;
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    const from = caseStart[caseIndex];
    const to = caseStart[caseIndex + 1];
    let sorted = true;
    for (let at = from + 1; at < to && sorted; at++) sorted = !(compare(order[at], order[at - 1]) < 0);
    if (sorted) continue;
    const events = order.subarray(from, to);
    // A case with a gap in its times cannot be sorted, and equal times keep the order of the file.
    if (!events.some((event) => Number.isNaN(time[event]))) events.sort((a, b) => compare(a, b) || a - b);
  }
  return { caseStart, order: movesAny(order) ? order : undefined };
}

function movesAny(order: Int32Array): boolean {
  for (let at = 0; at < order.length; at++) if (order[at] !== at) return true;
  return false;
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

function phasesOf(transitions: readonly string[], codes: Int32Array): Uint8Array | undefined {
  const phases = Uint8Array.from(transitions, phaseOf);
  return phases.every((phase) => phase === Phase.complete) ? undefined : gathered(phases, codes);
}
