import { withRoom } from "../../core/arrays.ts";
import { Executions, Phase } from "../../log/lifecycle.ts";
import type { Attribute } from "../../log/log.ts";
import type { OpenColumn, OpenLog } from "../../rules/open-log.ts";
import type { Scans, Trace } from "../../rules/rule.ts";

/** What controls need of an event. `texts` has a place for each column in use. */
export interface Row {
  readonly activity: string;
  readonly phase: number;
  readonly time: number;
  readonly began: number;
  readonly offset: number;
  readonly texts: readonly string[];
}

/** How the controls, as they were read for some set of activities, see a case. */
export interface Coding {
  readonly codeOf: ReadonlyMap<string, number>;
  readonly dateColumns: ReadonlySet<Attribute>;
}

interface CodedColumn {
  readonly column: OpenColumn;
  readonly codeOf: Map<string, number>;
  codes: Int32Array;
  texts: string[];
}

/** One running case in the form of a log and a trace, to which an event is added in constant time. */
export class CodedCase {
  readonly coding: Coding;
  /** How far the rules have come. Emptied by an event that changes what earlier ones mean. */
  readonly scans: Scans = new Map();
  readonly #trace: { -readonly [Key in keyof Trace]: Trace[Key] };
  readonly #log: OpenLog;
  readonly #columns: CodedColumn[];
  readonly #running?: Executions;
  #length = 0;
  #executions: Int32Array;
  #steps: Int32Array;
  #offsets: Int32Array;
  #times: Float64Array;

  constructor(log: OpenLog, used: readonly OpenColumn[], coding: Coding, beganEarlier: boolean, room: number) {
    this.coding = coding;
    this.#log = log;
    this.#columns = used.map((column) => ({
      column,
      codeOf: new Map([["", 0]]),
      codes: new Int32Array(room),
      texts: [""],
    }));
    if (log.layout.lifecycleColumn !== undefined) this.#running = new Executions();
    const [executions, steps, times] = [new Int32Array(room), new Int32Array(room), new Float64Array(room)];
    this.#executions = executions;
    this.#steps = steps;
    this.#times = times;
    this.#offsets = new Int32Array(room);
    this.#trace = { caseIndex: 0, executions, steps, times, began: 0, beganEarlier, openUntil: 0, scans: undefined };
  }

  /** Adds the rows that it lacks, and makes this the case that the log holds. */
  show(rows: readonly Row[]): void {
    const { length } = rows;
    this.#executions = withRoom(this.#executions, length);
    this.#steps = withRoom(this.#steps, length);
    this.#offsets = withRoom(this.#offsets, length);
    this.#times = withRoom(this.#times, length);
    for (; this.#length < length; this.#length++) this.#add(rows[this.#length], this.#length);

    const trace = this.#trace;
    const filled = <Values extends Int32Array | Float64Array>(values: Values): Values =>
      values.length === length ? values : (values.subarray(0, length) as Values);
    trace.executions = filled(this.#executions);
    trace.steps = filled(this.#steps);
    trace.times = filled(this.#times);
    trace.openUntil = this.#times[length - 1];
    this.#log.caseStart = Int32Array.of(0, length);
    this.#log.time = this.#times;
    this.#log.offsets = this.#offsets;
    for (const { column, codes, texts } of this.#columns) {
      column.codes = codes;
      column.texts = texts;
    }
  }

  /** It holds until the next call. A rule that `resumes` goes on from where it last stood in this case. */
  traceFor(resumes: boolean): Trace {
    this.#trace.scans = resumes ? this.scans : undefined;
    return this.#trace;
  }

  #add({ activity, phase, time, began, offset, texts }: Row, at: number): void {
    const [code, running] = [this.coding.codeOf.get(activity) ?? 0, this.#running];
    this.#times[at] = time;
    this.#offsets[at] = offset;
    this.#steps[at] = !running || phase === Phase.complete ? code : 0;
    // With positions for times, an aborted execution tells where it started.
    this.#executions[at] = !running || running.opens(code, phase, at) ? code : 0;
    if (running?.abortedStart !== undefined) {
      this.#executions[running.abortedStart] = 0;
      this.scans.clear();
    }
    if (at === 0) this.#trace.began = time;
    if (began < this.#trace.began) {
      this.#trace.began = began;
      this.scans.clear();
    }
    for (const [place, coded] of this.#columns.entries()) {
      coded.codes = withRoom(coded.codes, at + 1);
      coded.codes[at] = coded.codeOf.get(texts[place] ?? "") ?? this.#addText(coded, texts[place]);
    }
  }

  #addText(coded: CodedColumn, text: string): number {
    // Which of day and month comes first is judged from all of a column's texts, so a new one can change the others.
    if (this.coding.dateColumns.has(coded.column)) {
      coded.texts = [...coded.texts];
      this.scans.clear();
    }
    coded.codeOf.set(text, coded.texts.length);
    return coded.texts.push(text) - 1;
  }
}
