import type { FlagKind } from "../context/flags.ts";
import type { ContextChoices } from "../context/settings.ts";
import { InputError } from "../core/errors.ts";
import { type Message, message } from "../core/messages.ts";
import { nearestInWords, normalized, quoted } from "../core/words.ts";
import { absentActivities } from "../log/activity-names.ts";
import { matcherOf } from "../log/column-names.ts";
import { type Attribute, type EventLog, findAttribute, findName } from "../log/log.ts";
import { categoryOf } from "../log/values.ts";
import type { CaseTally } from "./across/case-tally.ts";
import type { ActivitySet } from "./declare.ts";
import { FLAG_COLUMNS, flagColumn, flagNamed } from "./events/flag-columns.ts";

/** A name or a value as a rule has it. */
export interface Name {
  readonly text: string;
  readonly isQuoted: boolean;
  /** After the word `exactly`: no other spelling matches. */
  readonly isExact?: boolean;
}

/** One spelling for the texts that differ only in letter case, spacing or a final full stop. */
export function spellingOf(text: string): string {
  return normalized(categoryOf(text)).toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
}

export const isPattern = ({ text, isQuoted }: Name): boolean => !isQuoted && text.includes("*");

/** Ties the names in a rule to the activities and columns of a log. */
export class Scope {
  readonly log: EventLog;
  readonly notify: (notice: Message) => void;
  /** The parts of the rule that look across cases. */
  readonly tallies: CaseTally[] = [];
  /** Whether the log has none of the activities that some part of the rule is about. */
  lacksActivity = false;
  /** Whether the rule judges an event by later ones, so that it cannot go on from where it was. */
  looksAhead = false;
  /** The columns that the rule reads as dates. */
  readonly dateColumns = new Set<Attribute>();
  /** The columns by which cases are compared, for a rule that names a flag. */
  choices?: ContextChoices;
  readonly #addColumn?: (name: string) => Attribute;

  /** Where the columns are not known beforehand, as in a stream, `addColumn` makes those that the rule names. */
  constructor(log: EventLog, notify: (notice: Message) => void, addColumn?: (name: string) => Attribute) {
    this.log = log;
    this.notify = notify;
    this.#addColumn = addColumn;
  }

  get isOpen(): boolean {
    return this.#addColumn !== undefined;
  }

  findColumn(name: string): Attribute | undefined {
    return findAttribute(this.log, name);
  }

  column(name: string): Attribute {
    const flag = flagNamed(name);
    const column = this.findColumn(name) ?? (flag ? this.flag(flag) : this.#addColumn?.(name));
    if (column) return column;
    const { name: file, attributes } = this.log;
    const near = nearestInWords(name, [...attributes.map((known) => known.name), "duration", "length"]);
    throw new InputError("unknown-column", `${file} has no attribute ${quoted(name)}. ${near}`, { file, column: name });
  }

  flag(kind: FlagKind): Attribute {
    return this.#addColumn?.(FLAG_COLUMNS[kind].name) ?? flagColumn(this.log, kind, this.choices);
  }

  people(): Attribute {
    const { name: file, layout } = this.log;
    if (layout.resourceColumn !== undefined) return this.column(layout.resourceColumn);
    throw new InputError(
      "rule-needs-people",
      `${file} has no column that says who did each event. Name the column in the rule, such as clerk[A] = clerk[B].`,
      { file },
    );
  }

  needTimes(): void {
    const { name: file, layout } = this.log;
    if (!layout.timeColumn)
      throw new InputError("rule-needs-times", `${file} has no times for the rule to measure.`, { file });
  }

  /** A name that the log lacks never occurs. With `everySpelling`, "Pay" also stands for "PAY" where the log has both. */
  activities(names: readonly Name[], everySpelling = true): ActivitySet {
    const { texts } = this.log.activity;
    const set = new Uint8Array(texts.length);
    for (const name of names) {
      const codes = activityCodes(texts, name, everySpelling);
      for (const code of codes) set[code] = 1;
      if (!codes.length) this.notify(absentActivities(this.log, [name.text])[0] ?? this.#unmatched(name));
    }
    this.lacksActivity ||= !set.includes(1);
    return set;
  }

  #unmatched({ text }: Name): Message {
    return message("absent-activity", `${this.log.name} has no activity that matches ${quoted(text)}.`, {
      activity: text,
    });
  }
}

function activityCodes(texts: readonly string[], name: Name, everySpelling: boolean): number[] {
  const codesOf = (matches: (text: string) => boolean): number[] =>
    [...texts.keys()].filter((code) => code > 0 && matches(texts[code]));
  if (name.isExact) return codesOf((text) => text === name.text);
  if (isPattern(name) && !texts.includes(name.text)) return codesOf(matcherOf([name.text]));
  const wanted = spellingOf(name.text);
  const spelled = everySpelling ? codesOf((text) => spellingOf(text) === wanted) : [];
  return spelled.length ? spelled : [findName(texts, name.text)].filter((code) => code > 0);
}
