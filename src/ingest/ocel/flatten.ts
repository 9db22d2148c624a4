import { InputError } from "../../core/errors.ts";
import { once } from "../../core/once.ts";
import { CASE_PREFIX } from "../../log/log.ts";
import { checkMemory } from "../limits.ts";
import type { ReadSettings } from "../settings.ts";
import { sampled } from "../table/sampled.ts";
import type { Batch, TableSource } from "../table/table-source.ts";
import { TimeColumn } from "../time/time-column.ts";
import { CaseLinks } from "./case-links.ts";
import { EVENT_COLUMNS } from "./forms.ts";
import type { LogEvent, LogObject, ObjectLog } from "./object-log.ts";
import { ObjectValues } from "./object-values.ts";

const BATCH_ROWS = 1000;
/** More objects of one type than this are only counted. */
const MOST_NAMED = 20;

/** A table with a row for each event of each object of `caseType`. It starts with the case, the activity and the time. */
export async function flattened(log: ObjectLog, caseType: string, settings: ReadSettings): Promise<TableSource> {
  const events = log.events.filter(({ objects }) => objects.some(({ type }) => type === caseType));
  const links = new CaseLinks(caseType, log.events, log.objects);
  const values = new ObjectValues(settings);
  const eventNames = [...new Set(events.flatMap((event) => event.values.map(({ name }) => name)))].sort();
  const namesOf = attributeNames(log);
  const header = [
    caseType,
    ...EVENT_COLUMNS.slice(1),
    ...eventNames,
    ...namesOf(caseType).map((name) => CASE_PREFIX + name),
    ...links.types.flatMap((type) => [
      `${type} count`,
      type,
      `cases of ${type}`,
      ...namesOf(type).map((name) => `${type} ${name}`),
    ]),
  ];

  /** Their ids, how many cases share the most shared one, and each attribute on which they all agree. */
  const cellsAbout = (objects: readonly LogObject[], type: string, moment: number): string[] => {
    const named = objects.length > MOST_NAMED ? [] : objects;
    const [first, ...others] = named.map((object) => values.at(object, moment));
    const agreed = (name: string): string =>
      others.every((other) => other.get(name) === first.get(name)) ? (first?.get(name) ?? "") : "";
    const ids = named.map(({ id }) => id).sort();
    const sharing = objects.reduce((most, object) => Math.max(most, links.casesOf(object)), 0);
    return [ids.join(", "), sharing ? String(sharing) : "", ...namesOf(type).map(agreed)];
  };
  const rowsOf = (event: LogEvent, objects: readonly LogObject[], moment: number): string[][] => {
    const cases = objects.filter(({ type }) => type === caseType);
    if (!cases.length) return [];
    const given = new Map(event.values.map(({ name, value }) => [name, value]));
    const shared = [event.activity, event.time, ...eventNames.map((name) => given.get(name) ?? "")];
    const aboutTypes = links.types.map((type) =>
      cellsAbout(
        objects.filter((object) => object.type === type),
        type,
        moment,
      ),
    );
    return cases.map((caseObject) => {
      const own = values.at(caseObject, moment);
      const row = [caseObject.id, ...shared, ...namesOf(caseType).map((name) => own.get(name) ?? "")];
      for (const [at, type] of links.types.entries()) {
        const { all, lasting = [] } = links.of(caseObject, type) ?? {};
        const about = lasting.length ? cellsAbout(lasting.slice(-MOST_NAMED - 1), type, moment) : aboutTypes[at];
        row.push(String(all?.size ?? 0), ...about);
      }
      return row;
    });
  };
  async function* batches(): AsyncGenerator<Batch> {
    let [rows, lines]: [string[][], number[]] = [[], []];
    for (const { event, moment } of inTimeOrder(log.events, settings)) {
      const objects = [...new Set(event.objects)];
      links.take(objects);
      for (const row of rowsOf(event, objects, moment)) {
        rows.push(row);
        lines.push(event.line);
      }
      if (rows.length < BATCH_ROWS) continue;
      checkMemory(log.file);
      yield { rows, lines };
      [rows, lines] = [[], []];
    }
    yield { rows, lines };
  }
  const columns = header.map((name) => ({ name, type: "text" as const }));
  return { name: log.file, format: "ocel", columns, titles: [], likelyMark: ".", ...(await sampled(batches())) };
}

/** The names of the attributes that the objects of a type have, in an order that does not depend on the form. */
function attributeNames({ objects }: ObjectLog): (type: string) => readonly string[] {
  const found = new Map<string, Set<string>>();
  for (const { type, values } of objects) for (const { name } of values) once(found, type, () => new Set()).add(name);
  const sorted = new Map([...found].map(([type, names]) => [type, [...names].sort()]));
  return (type) => sorted.get(type) ?? [];
}

/** Equal times keep the order of the file. */
function inTimeOrder(events: readonly LogEvent[], settings: ReadSettings): { event: LogEvent; moment: number }[] {
  const column = new TimeColumn(EVENT_COLUMNS[2], { ...settings, notices: [] });
  for (const [at, { time, line }] of events.entries()) {
    try {
      column.set(at, time, line);
    } catch (error) {
      // It is refused with its row, if it belongs to a case.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const { times } = column.finish(events.length);
  return events
    .map((event, at) => ({ event, moment: Number.isNaN(times[at]) ? Number.MAX_VALUE : times[at] }))
    .sort((a, b) => a.moment - b.moment);
}
