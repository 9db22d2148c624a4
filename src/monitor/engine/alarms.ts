import { isoText } from "../../log/offsets.ts";
import { checksum } from "../../model/model-file.ts";
import type { Breach } from "../controls/control-watch.ts";
import type { Scored } from "../results.ts";
import type { Alarm, RunningCase } from "./running-case.ts";

/** An event that has its score, with its case and its result, which both take in its alarms. */
export interface ScoredEvent {
  readonly running: RunningCase;
  readonly result: Scored;
  readonly time: number | null;
  readonly offset?: number;
}

/** Raises the model's alarm. */
export function raiseModelAlarm(
  event: ScoredEvent,
  number: number,
  reasons: readonly string[],
  related: readonly string[],
): Alarm {
  const alarm = { ...alarmAt(event, number, []), reasons, ...linksTo(related) };
  event.running.alarm = alarm;
  Object.assign(event.result, { alarm: true, alarmId: alarm.id, reasons }, linksTo(related));
  return alarm;
}

/** Each broken control is an alarm of its own. The case shows the model's alarm if it has one, and else its first. */
export function raiseControlAlarm(event: ScoredEvent, number: number, { control, reason, related }: Breach): Alarm {
  const { running, result } = event;
  const alarm = { ...alarmAt(event, number, [control]), reasons: [reason], control, ...linksTo(related) };
  running.alarm ??= alarm;
  running.controlAlarms = [...(running.controlAlarms ?? []), alarm];
  if (result.alarm && !result.controls) result.modelAlarm = true;
  result.alarm = true;
  result.alarmId ??= alarm.id;
  result.reasons = [...(result.reasons ?? []), reason];
  if (related.length) result.relatedCases = [...new Set([...(result.relatedCases ?? []), ...related])];
  result.controls = [...(result.controls ?? []), control];
  return alarm;
}

/** `names` tell the alarm from the others of its case. */
function alarmAt(
  { running, result, time, offset = 0 }: ScoredEvent,
  number: number,
  names: readonly string[],
): Omit<Alarm, "reasons"> {
  return {
    id: checksum(JSON.stringify([running.id, running.began, ...names])).slice(0, 20),
    number,
    case: running.id,
    prefix: result.prefix,
    score: result.score,
    time: time === null ? null : isoText(time, offset),
  };
}

function linksTo(cases: readonly string[]): Pick<Alarm, "relatedCases"> {
  return cases.length ? { relatedCases: cases } : {};
}
