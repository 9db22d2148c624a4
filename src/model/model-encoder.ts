import type { RaisedFlag } from "../context/flags.ts";
import { flagsIn } from "../context/log-context.ts";
import { InputError } from "../core/errors.ts";
import type { Message } from "../core/messages.ts";
import { LogEncoder } from "../features/rows/matrix.ts";
import type { EventLog } from "../log/log.ts";
import { LogUnusualness } from "../normality/unusual/unusualness.ts";
import type { Model } from "./model.ts";
import { lacksFor } from "./partial-cases.ts";

export interface CaseEnds {
  readonly closedBy?: readonly string[];
  /** The ends that each case lacks, for a log that is too small a part of another to show them. */
  readonly lacks?: Uint8Array;
}

/** Reads the cases of one log as a model does: as features, and for how unusual they are. */
export class ModelEncoder extends LogEncoder {
  /** The flags that the first `length` events of a case raise. */
  readonly flagsIn: (caseIndex: number, length: number) => RaisedFlag[];
  readonly unusualness?: LogUnusualness;
  declare readonly notices: readonly Message[];

  constructor(log: EventLog, model: Model, { closedBy, lacks }: CaseEnds) {
    super(log, model.plan);
    this.flagsIn = (caseIndex, length) => flagsIn(log, model.plan.context, caseIndex, length);
    if (!model.normality) return;
    this.unusualness = new LogUnusualness(model.normality, log, lacks ?? lacksFor(model, log, closedBy));
    if (model.parts.length) this.notices = [...this.notices, ...this.unusualness.events.notices];
  }
}

export function encoderFor(log: EventLog, model: Model, ends: CaseEnds = {}): ModelEncoder {
  const { timeZone } = model.layout;
  if (timeZone !== undefined && log.layout.timeZone === undefined) {
    throw new InputError(
      "log-lacks-zone",
      `The model reads times in ${timeZone}. Read the log with { like: model.layout }.`,
      { timeZone },
    );
  }
  return new ModelEncoder(log, model, ends);
}
