import { InputError } from "../core/errors.ts";
import { scoreCell } from "../core/files/csv-cell.ts";
import type { Fields } from "../core/messages.ts";

/** What a monitor says to one event. */
export interface Scored {
  case: string;
  /** The number of events seen. */
  prefix: number;
  score: number;
  /** True for the one event at which the model's alarm for the case fires, and for each that breaks a control. */
  alarm: boolean;
  /** The names of the controls that this event broke. */
  controls?: readonly string[];
  /** With `controls`: the model's alarm fired at this event too. */
  modelAlarm?: true;
  /** With the alarm, and with each ignored event of an alarmed case. */
  alarmId?: string;
  reasons?: readonly string[];
  /** With the alarm: the earlier cases that this one repeats or is otherwise tied to. */
  relatedCases?: readonly string[];
  /** The event changed nothing: its id was seen before, or its case is closed. The rest is the case as it stands. */
  ignored?: "repeated" | "closed";
  /** The event's time was before that of an earlier one of its case. */
  late?: true;
  /** The case had left memory for being idle, and counts from this event. */
  restarted?: true;
  /** The case is longer than any prefix that the model was trained on. */
  extrapolated?: true;
}

export interface Refused {
  error: string;
  /** Those of the error. No fault of an event names an option, so `error` reads the same in every interface. */
  code: string;
  fields: Fields;
  /** Its place in the input, from 1. */
  line?: number;
}

export type Result = Scored | Refused;

/** The result for an event that could not be taken. Any other failure is thrown again. */
export function refused(error: unknown): Refused {
  if (!(error instanceof InputError)) throw error;
  return { error: error.message, code: error.code, fields: error.fields };
}

/** One line of JSON, with the score written as `score` writes it. */
export function resultLine(result: Result): string {
  if ("error" in result) return `${JSON.stringify(result)}\n`;
  const { alarmId, controls, modelAlarm, reasons, relatedCases, ignored, late, restarted, extrapolated } = result;
  const more = alarmId || ignored || late || restarted || extrapolated;
  const rest = more
    ? `,${JSON.stringify({ alarmId, controls, modelAlarm, reasons, relatedCases, ignored, late, restarted, extrapolated }).slice(1, -1)}`
    : "";
  return `{"case":${JSON.stringify(result.case)},"prefix":${result.prefix},"score":${scoreCell(result.score)},"alarm":${result.alarm}${rest}}\n`;
}
