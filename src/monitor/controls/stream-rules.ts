import { type FlagKind, flagKindsOf } from "../../context/flags.ts";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { quoted } from "../../core/words.ts";
import type { Attribute } from "../../log/log.ts";
import { contextSettingsOf, type Model } from "../../model/model.ts";
import type { CaseTally } from "../../rules/across/case-tally.ts";
import { type Control, parseControls } from "../../rules/controls/controls.ts";
import { FLAG_COLUMNS, optionFor } from "../../rules/events/flag-columns.ts";
import { addColumn } from "../../rules/open-log.ts";
import { ruleIn } from "../../rules/parse-rule.ts";
import type { Rule } from "../../rules/rule.ts";
import { Scope } from "../../rules/scope.ts";
import { CaseLog } from "./case-log.ts";
import { CodedCase, type Coding, type Row } from "./coded-case.ts";

/** A control as it reads for some set of activities. It has no `test` if they lack what it is about. */
export interface ReadControl extends Control {
  readonly test?: Rule;
  readonly tallies: readonly CaseTally[];
  readonly looksAhead?: boolean;
}

interface Reading extends Coding {
  readonly controls: readonly ReadControl[];
}

/** What is kept of a running case. A long one also stays coded, with its activities that training never saw. */
export interface WatchedCase {
  readonly rows: Row[];
  long?: { readonly coded: CodedCase; readonly added: readonly string[] };
}

/** A shorter case is coded and tested afresh at each event, which spares the memory of where each rule stands in it. */
const LONG_FROM = 24;
const MOST_READINGS = 200;
/** After so many events, a column that none of them had is likely misspelled. */
const EVENTS_TO_SEE_COLUMNS = 1000;

/** The controls of a monitor. They are read against the training log's activities and those of the case at hand. */
export class StreamRules {
  readonly caseLog: CaseLog;
  readonly #controls: readonly Control[];
  readonly #notify: (notice: Message) => void;
  readonly #readings = new Map<string, Reading>();
  readonly #told = new Set<string>();
  #events = 0;

  constructor(text: string, model: Model, isPartitioned: boolean, notify: (notice: Message) => void) {
    this.caseLog = new CaseLog(model);
    this.#controls = parseControls(text);
    this.#notify = notify;
    for (const control of this.#read([], true).controls) checkTallies(control, isPartitioned);
    this.checkFlags(model);
  }

  /** The model says how cases are compared, so a control about a flag that it never raises could not fire. */
  checkFlags(model: Model): void {
    const tested = flagKindsOf(contextSettingsOf(model));
    const kind = [...this.caseLog.flags.keys()].find((named) => !tested.includes(named));
    if (!kind) return;
    const { name, needs } = FLAG_COLUMNS[kind];
    throw new InputError(
      "flag-not-tested",
      said`A control names ${quoted(name)}, which this model does not test. Train it on a log with times and ${needs}, and name ${option(optionFor(kind))} there.`,
      { column: name },
    );
  }

  /** The controls, and the case as they see it. Both hold until the next call. */
  open(watched: WatchedCase, beganEarlier: boolean): { controls: readonly ReadControl[]; coded: CodedCase } {
    const { caseLog } = this;
    const { rows, long } = watched;
    const isKnown = long?.coded.coding.codeOf.has(rows[rows.length - 1].activity);
    const added = long && isKnown ? long.added : caseLog.newActivitiesIn(rows);
    if (this.#readings.size > MOST_READINGS) this.#readings.clear();
    const key = `${caseLog.version} ${JSON.stringify(added)}`;
    const reading = once(this.#readings, key, () => this.#read(added, false));
    if (++this.#events === EVENTS_TO_SEE_COLUMNS)
      for (const { name } of caseLog.unseen) {
        const text = `No event has had ${quoted(name)} so far, so the controls that name it test nothing. Check its spelling.`;
        this.#notify(message("control-column-unseen", text, { column: name }));
      }
    const coded =
      long?.coded.coding === reading
        ? long.coded
        : new CodedCase(caseLog.log, caseLog.used, reading, beganEarlier, rows.length);
    coded.show(rows);
    if (rows.length >= LONG_FROM) watched.long = { coded, added };
    return { controls: reading.controls, coded };
  }

  /** A control that fails on some case must not stop the stream, so it is told of once. */
  failed({ name }: Control, error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    if (this.#told.size < this.#told.add(name).size) this.#notify(about(name, error));
  }

  #read(added: readonly string[], isFirst: boolean): Reading {
    const activities = [...this.caseLog.knownActivities, ...added];
    this.caseLog.clear(activities);
    const dateColumns = new Set<Attribute>();
    const controls = this.#controls.map((control): ReadControl => {
      const scope = new CaseScope(this.caseLog, (notice) => {
        if (isFirst && notice.code === "absent-activity") this.#notify(about(control.name, notice));
      });
      try {
        const test = ruleIn(scope, control.rule);
        const { lacksActivity, tallies, looksAhead } = scope;
        for (const column of scope.dateColumns) dateColumns.add(column);
        return { ...control, test: lacksActivity ? undefined : test, tallies, looksAhead };
      } catch (error) {
        if (isFirst && error instanceof InputError) throw refusal(control, error);
        this.failed(control, error);
        return { ...control, tallies: [] };
      }
    });
    return { controls, dateColumns, codeOf: new Map(activities.map((activity, code) => [activity, code])) };
  }
}

/** Notes the columns that a rule names, since only those are kept. */
class CaseScope extends Scope {
  readonly #caseLog: CaseLog;

  constructor(caseLog: CaseLog, notify: (notice: Message) => void) {
    super(caseLog.log, notify, (name) => {
      const column = addColumn(caseLog.log, name);
      caseLog.use(column);
      return column;
    });
    this.#caseLog = caseLog;
  }

  override flag(kind: FlagKind): Attribute {
    return this.#caseLog.flagColumn(kind);
  }

  override findColumn(name: string): Attribute | undefined {
    const column = super.findColumn(name);
    if (column) this.#caseLog.use(column);
    return column;
  }
}

const about = (name: string, { code, wording, fields }: Message): Message =>
  message(code, said`Control ${quoted(name)}: ${wording}`, { ...fields, control: name });

function refusal({ name }: Control, reason: Message): InputError {
  const { code, wording, fields } = about(name, reason);
  return new InputError(code, wording, fields);
}

function checkTallies(control: ReadControl, isPartitioned: boolean): void {
  if (control.tallies.length && isPartitioned) {
    const text = "it compares cases, which Redis spreads over partitions. Run it in a monitor without Redis.";
    throw refusal(control, message("control-across-partitions", text));
  }
  if (control.tallies.some(({ span }) => span === Infinity)) {
    const text = 'a monitor cannot remember cases for ever. Give it a window, such as "within 90 days".';
    throw refusal(control, message("control-without-window", text));
  }
}
