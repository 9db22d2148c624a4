import type { RaisedFlag } from "../../context/flags.ts";
import { range } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { Explainer } from "../../explain/explainer.ts";
import { Encoder } from "../../features/encoder.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import { RowWriter } from "../../features/rows/row-writer.ts";
import type { CaseState, EncodedEvent } from "../../features/state/case-state.ts";
import { NO_BOX } from "../../features/state/packed-states.ts";
import { algorithmOf } from "../../learners/registry.ts";
import { blended } from "../../model/blend.ts";
import { probability } from "../../model/calibration.ts";
import { withUnusual } from "../../model/mix.ts";
import { type Model, predictRows, readsInOrder } from "../../model/model.ts";
import { EventReader } from "../input/event-reader.ts";
import { CaseStates } from "./case-states.ts";
import type { RunningCase } from "./running-case.ts";
import { UnusualRows } from "./unusual-rows.ts";

const REASONS = 3;
const LIME_SAMPLES = 1000;
const NO_FLAGS = [] as const;

let generations = 0;
/** Setting one up takes as long as thousands of events, so the monitors of a model share it. */
const explainers = new WeakMap<Model, Explainer>();

/** Scores running cases under one model. Each event adds a row, and `finish` scores all rows at once. */
export class Scorer {
  readonly model: Model;
  readonly generation = generations++;
  readonly reader: EventReader;
  /** For stored events, which are read while `reader` holds a new one. */
  readonly #rereader: EventReader;
  readonly #encoder: Encoder;
  readonly #states: CaseStates;
  readonly #rows = new RowWriter(1024);
  readonly #memories: Float32Array[] = [];
  readonly #unusual?: UnusualRows;
  /** Beside a classifier, the normality has names of its own for activities and values. */
  readonly #unusualReader?: EventReader;
  #matrix?: FeatureMatrix;

  constructor(model: Model) {
    this.model = model;
    this.reader = new EventReader(model);
    this.#rereader = new EventReader(model, true);
    this.#encoder = new Encoder(model.plan);
    this.#states = new CaseStates(this.#encoder);
    if (!model.normality) return;
    this.#unusual = new UnusualRows(model.normality);
    if (model.parts.length) this.#unusualReader = new EventReader({ ...model, plan: model.normality.plan }, true);
  }

  get explainer(): Explainer {
    return once(
      explainers,
      this.model,
      () => new Explainer(this.model, this.#encoder.features, undefined, LIME_SAMPLES),
    );
  }

  /** Moves a case on by a record that the reader has just read. Under an LSTM, a case may have one row in each batch. */
  push(
    running: RunningCase,
    record: unknown,
    reader: EventReader = this.reader,
    position: number = running.prefix,
  ): void {
    const state = this.#states.open(running);
    running.time = this.#advance(state, reader, running.time);
    this.#rows.writeWhole(state);
    // Of each kind, the first flag is the one that reasons tell.
    for (const flag of reader.event.note?.flags ?? NO_FLAGS)
      if (!running.flags?.some(({ kind }) => kind === flag.kind))
        running.flags = [...(running.flags ?? []), { ...flag, position }];
    this.#unusual?.push(running, this.#forNormality(record, reader.event));
    if (readsInOrder(this.model)) {
      running.memory ??= algorithmOf(this.model.parts[0].predictor).newMemory?.() ?? new Float32Array(0);
      this.#memories.push(running.memory);
    }
    this.#states.close(running);
  }

  /** The score of each row since the last call. */
  finish(): Float64Array {
    const { model } = this;
    const caseStart = range(this.#rows.rows + 1);
    const matrix = { features: this.#encoder.features.length, caseStart, ...this.#rows.finish() };
    const [part] = model.parts;
    const advanced =
      readsInOrder(model) && algorithmOf(part.predictor).advance?.(part.predictor, this.#memories.splice(0), matrix);
    const margins = advanced ? blended([advanced], [part.weight]) : predictRows(model, matrix).margins;
    if (this.#unusual && model.normality)
      withUnusual(margins, this.#unusual.finish(), model.normality.mix, model.calibration);
    this.#matrix = matrix;
    const scores = new Float64Array(margins.length);
    for (let row = 0; row < scores.length; row++) scores[row] = probability(model.calibration, margins[row]);
    return scores;
  }

  /** What raises the score of a row of the last `finish`. An LSTM needs all of the case's events for that. */
  reasonsFor(
    row: number,
    prefix: number,
    activity: string,
    events: () => readonly string[],
    flags: readonly RaisedFlag[] = [],
  ): string[] {
    const { explainer } = this;
    const seen = {
      length: prefix,
      flags,
      activityAt: (position: number) => (position === prefix ? activity : undefined),
    };
    const weighed = explainer.weigh(
      readsInOrder(this.model) ? this.#prefixesOf(events()) : rowOf(this.#matrix as FeatureMatrix, row),
      prefix,
      this.#unusual && { unusualness: this.#unusual.unusualness, surprises: this.#unusual.surprisesAt(row), seen },
      flags,
    );
    return explainer.raisingTexts(weighed, REASONS);
  }

  /** Takes a case on from its stored events, and gives it its score. No row may be waiting. */
  replay(running: RunningCase, lines: readonly string[]): void {
    this.adopt(running);
    running.time = null;
    for (const [at, line] of lines.entries()) {
      const record = JSON.parse(line);
      this.#rereader.read(record);
      if (this.#rereader.id !== undefined && !running.ended) running.admits(this.#rereader.id);
      this.push(running, record, this.#rereader, at + 1);
      if (readsInOrder(this.model) || at === lines.length - 1) [running.score] = this.finish();
      else for (const rows of [this.#rows, this.#unusual]) rows?.finish();
    }
    if (running.ended) this.adopt(running);
  }

  /** Takes a case on with no events yet. Whatever another model made of it is dropped. */
  adopt(running: RunningCase): void {
    if (running.generation === this.generation) {
      this.#states.release(running);
      this.#unusual?.release(running);
    }
    running.generation = this.generation;
    running.box = running.historyBox = NO_BOX;
    running.state = running.executions = running.memory = running.flags = undefined;
  }

  /** An event that comes after a later one of its case counts as happening at that one's time, which is returned. */
  #advance(state: CaseState, reader: EventReader, latest: number | null): number | null {
    const { event } = reader;
    if (latest !== null && event.time < latest) event.time = latest;
    event.wallTime = reader.wallTime(event.time);
    this.#encoder.describe(state, event);
    this.#encoder.push(state, event);
    return Number.isNaN(event.time) ? latest : event.time;
  }

  #forNormality(record: unknown, event: EncodedEvent): EncodedEvent {
    if (!this.#unusualReader) return event;
    this.#unusualReader.read(record);
    return Object.assign(this.#unusualReader.event, { time: event.time, wallTime: event.wallTime, note: event.note });
  }

  #prefixesOf(lines: readonly string[]): FeatureMatrix {
    const [state, rows] = [this.#encoder.newState(), new RowWriter(lines.length)];
    let latest: number | null = null;
    for (const line of lines) {
      this.#rereader.read(JSON.parse(line));
      latest = this.#advance(state, this.#rereader, latest);
      rows.writeChanges(state);
    }
    return { features: state.features, caseStart: Int32Array.of(0, lines.length), ...rows.finish() };
  }
}

function rowOf({ features, rowStart, feature, value }: FeatureMatrix, row: number): FeatureMatrix {
  const [from, to] = [rowStart[row], rowStart[row + 1]];
  return {
    features,
    caseStart: range(2),
    rowStart: Int32Array.of(0, to - from),
    feature: feature.subarray(from, to),
    value: value.subarray(from, to),
  };
}
