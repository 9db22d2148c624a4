import { type Given, moveOn, noProgress, type Progress } from "../../context/entries.ts";
import type { Note } from "../../context/flags.ts";
import { type Kept, type Records, recordAt } from "../../context/records.ts";
import { CONTEXT_ROLES, type ContextRole, type ContextSettings } from "../../context/settings.ts";
import { ContextStage } from "../../context/stage.ts";
import { closingTest } from "../../context/workloads.ts";
import { bareName, findName } from "../../log/log.ts";
import { DAY } from "../../log/time-units.ts";
import { categoryOf, type DecimalMark, parseNumber } from "../../log/values.ts";

/** An event that has a time, with what it gives to compare. */
export interface Arrival extends Given {
  readonly case: string;
  readonly time: number;
}

/** A case that is silent for so long is forgotten. Its record is renewed ahead of need, to save writes. */
const CASE_KEPT = { least: 400 * DAY, renewed: 500 * DAY };
const MOST_REMEMBERED = 10_000;

/** Takes the events of a stream through the stage, as `contextOf` does those of a log. */
export class StreamContext {
  readonly #settings: ContextSettings;
  readonly #stage: ContextStage;
  readonly #mark: DecimalMark;
  readonly #closes: (activity: string) => boolean;
  readonly #roles = new Map<string, ContextRole[]>();

  constructor(settings: ContextSettings, mark: DecimalMark = ".") {
    this.#settings = settings;
    this.#stage = new ContextStage(settings);
    this.#mark = mark;
    this.#closes = closingTest(settings);
  }

  /** The columns of the settings that a field of an event stands for. */
  rolesOf(field: string): readonly ContextRole[] {
    const known = this.#roles.get(field);
    if (known) return known;
    const roles = CONTEXT_ROLES.filter((role) => {
      const name = this.#settings[role];
      return name !== undefined && (findName([name], field) === 0 || bareName(field) === name);
    });
    if (this.#roles.size < MOST_REMEMBERED && field.length < 1000) this.#roles.set(field, roles);
    return roles;
  }

  arrivalOf(record: object, id: string, activity: string, time: number, person: string): Arrival | undefined {
    if (Number.isNaN(time)) return undefined;
    const closes = this.#closes(activity);
    const arrival = { case: id, time, party: "", amount: Number.NaN, reference: "", account: "", person: "", closes };
    if (this.#settings.resource !== undefined) arrival.person = person;
    for (const field in record) {
      for (const role of this.rolesOf(field)) {
        const value = (record as Record<string, unknown>)[field];
        const text = value === undefined || typeof value === "object" ? "" : String(value).trim();
        if (!text) continue;
        if (role !== "amount") arrival[role] = role === "party" ? categoryOf(text) : text;
        else arrival.amount = parseNumber(text, typeof value === "number" ? "." : this.#mark) || parseNumber(text, ".");
      }
    }
    return arrival;
  }

  take(records: Records, arrival: Arrival): Note | undefined {
    const { case: id, time } = arrival;
    const progress = recordAt<Kept & Progress>(records, "case", id, time) ?? { until: -Infinity, ...noProgress() };
    const before = { ...progress };
    const brings = moveOn(this.#settings, progress, arrival);
    if (progress.until < time + CASE_KEPT.least) progress.until = time + CASE_KEPT.renewed;
    if (isChanged(before, progress)) records.set("case", id, progress);
    if (!brings) return undefined;
    const { party, amount, reference, account, person } = progress;
    const entry = { case: id, time, brings, party, amount, reference, account, person, receiver: arrival.person };
    return this.#stage.take(records, entry);
  }
}

function isChanged<Fields extends object>(before: Fields, after: Fields): boolean {
  for (const field in after) if (after[field] !== before[field]) return true;
  return false;
}
