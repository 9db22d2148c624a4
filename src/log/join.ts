import { assembleLog } from "./assemble.ts";
import { bareName, caseLength, casePlaces, type EventLog, findName, offsetOf } from "./log.ts";
import { readSettings } from "./settings.ts";
import { TextColumnBuilder } from "./text-column.ts";
import { numbersOf } from "./values.ts";

/** The events that one log adds to the joined one, and the case of each in its own log. */
interface Share {
  readonly log: EventLog;
  readonly events: readonly number[];
  readonly ownCase: readonly number[];
}

/** One log of the cases of both. An event that both have, by case, activity and time, is taken from `newer`. */
export function joinLogs(older: EventLog, newer: EventLog): EventLog {
  const [inOlder, inNewer] = [casePlaces(older), casePlaces(newer)];
  const caseIds = [...older.caseIds, ...newer.caseIds.filter((id) => !inOlder.has(id))];
  const placeOf = casePlaces({ ...older, caseIds });
  const shares = [
    shareOf(older, (caseIndex) => {
      const other = inNewer.get(older.caseIds[caseIndex]);
      return other !== undefined && mayRepeat(older, caseIndex, newer, other) ? eventCounts(newer, other) : undefined;
    }),
    shareOf(newer, () => undefined),
  ];
  const total = shares[0].events.length + shares[1].events.length;
  const [caseOfEvent, time] = [new Int32Array(total), new Float64Array(total)];
  const began = older.began || newer.began ? new Float64Array(total) : undefined;
  // The joined log is in the zone of the newer one. If that names none, each event stays on its clock.
  const hasOffsets = older.offsets || newer.offsets || older.layout.timeZone !== undefined;
  const offsets = hasOffsets && newer.layout.timeZone === undefined ? new Int32Array(total) : undefined;
  const activity = new TextColumnBuilder("activity");
  const columns: TextColumnBuilder[] = [];
  let before = 0;
  for (const { log, events, ownCase } of shares) {
    for (const [at, event] of events.entries()) {
      caseOfEvent[before + at] = placeOf.get(log.caseIds[ownCase[at]]) ?? 0;
      time[before + at] = log.time[event];
      if (offsets) offsets[before + at] = offsetOf(log, event);
      if (began) began[before + at] = log.began?.[event] ?? Number.NaN;
      activity.set(before + at, log.activity.texts[log.activity.codes[event]]);
    }
    const earlierNames = columns.map(({ name }) => name);
    for (const attribute of log.attributes) {
      const { name, codes, perCase, type, decimalMark } = attribute;
      // The two files may spell a column, and its numbers, in different ways.
      const wanted = name === log.layout.resourceColumn ? (older.layout.resourceColumn ?? name) : name;
      const known = Math.max(findName(earlierNames, wanted), findName(earlierNames, bareName(wanted)));
      const column = columns[known] ?? columns[columns.push(new TextColumnBuilder(name)) - 1];
      const numbers = type === "number" && decimalMark === "," ? numbersOf(attribute) : [];
      const texts = attribute.texts.map((text, code) =>
        Number.isFinite(numbers[code]) ? String(numbers[code]) : text,
      );
      for (const [at, event] of events.entries()) column.set(before + at, texts[codes[perCase ? ownCase[at] : event]]);
    }
    before += events.length;
  }
  const settings = readSettings(`${older.name} + ${newer.name}`, { like: newer.layout, decimalMark: "." });
  const joined = assembleLog(
    {
      layout: newer.layout,
      caseIds,
      caseOfEvent,
      activity: activity.finish(total),
      time,
      offsets,
      began,
      eventColumns: columns,
      caseColumns: [],
      likelyMark: ".",
      strayEvents: 0,
    },
    settings,
  );
  return { ...joined, layout: { ...joined.layout, decimalMark: newer.layout.decimalMark }, notices: newer.notices };
}

function eventKey({ activity, time }: EventLog, event: number): string {
  return `${time[event]} ${activity.texts[activity.codes[event]]}`;
}

/** Without times, a step that comes again is a new one, unless the newer case starts with all of the older. */
function mayRepeat(older: EventLog, caseIndex: number, newer: EventLog, other: number): boolean {
  const [first, otherFirst] = [older.caseStart[caseIndex], newer.caseStart[other]];
  const times = older.time.subarray(first, older.caseStart[caseIndex + 1]);
  const isRepeated = (_: number, at: number): boolean =>
    at < caseLength(newer, other) && eventKey(older, first + at) === eventKey(newer, otherFirst + at);
  return !times.every(Number.isNaN) || times.every(isRepeated);
}

function eventCounts(log: EventLog, caseIndex: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) {
    const key = eventKey(log, event);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

function shareOf(log: EventLog, elsewhere: (caseIndex: number) => Map<string, number> | undefined): Share {
  const [events, ownCase]: number[][] = [[], []];
  for (let caseIndex = 0; caseIndex < log.caseIds.length; caseIndex++) {
    const counts = elsewhere(caseIndex);
    for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) {
      const twins = counts?.get(eventKey(log, event));
      if (twins) counts?.set(eventKey(log, event), twins - 1);
      else {
        events.push(event);
        ownCase.push(caseIndex);
      }
    }
  }
  return { log, events, ownCase };
}

/** How many cases of `newer` have an id that `older` has too, and how many of those neither repeat nor continue it. */
export function overlapOf(older: EventLog, newer: EventLog): { shared: number; strangers: number } {
  const inOlder = casePlaces(older);
  const oldCodes = newer.activity.texts.map((text) => older.activity.texts.indexOf(text));
  let [shared, strangers] = [0, 0];
  for (const [caseIndex, id] of newer.caseIds.entries()) {
    const other = inOlder.get(id);
    if (other === undefined) continue;
    shared++;
    if (!caseLength(newer, caseIndex) || !caseLength(older, other)) continue;
    const [first, from, to] = [newer.caseStart[caseIndex], older.caseStart[other], older.caseStart[other + 1]];
    const [code, time] = [oldCodes[newer.activity.codes[first]], newer.time[first]];
    const own = older.activity.codes.subarray(from, to);
    const repeats = own.some((old, at) => old === code && Object.is(older.time[from + at], time));
    const continues = code > 0 && code !== own[0] && !(time < older.time[to - 1]);
    if (!repeats && !continues) strangers++;
  }
  return { shared, strangers };
}
