import { offsetText } from "../log/offsets.ts";
import { localClock } from "../log/time-zone.ts";

/** An instant, and the offset that it was written with if that goes before the zone. */
export interface ShownTime {
  readonly time?: number | null;
  readonly offset?: number;
}

export interface Clock {
  /** For a heading, such as "Europe/Amsterdam" or "UTC+09:00". */
  readonly name: string;
  /** A missing time is written as nothing. */
  text(shown: ShownTime): string;
}

/** Each takes a time on the wall clock, in milliseconds since 1970. */
export const SPELLINGS = {
  minutes: (wall: number): string => SPELLINGS.seconds(wall).slice(0, 16),
  seconds: (wall: number): string => new Date(wall).toISOString().slice(0, 19).replace("T", " "),
};

/** Writes times that are shown together. If their offsets differ, each names its offset, and else the heading does. */
export function clockFor(zone: string, times: readonly ShownTime[], spelled = SPELLINGS.minutes): Clock {
  const { offsetAt } = localClock(zone);
  const offsets = new Set(times.flatMap(({ time, offset = 0 }) => (typeof time === "number" ? offset : [])));
  const [common] = offsets;
  const differ = offsets.size > 1;
  return {
    name: differ ? "local" : common ? `UTC${offsetText(common)}` : zone,
    text({ time, offset }) {
      if (typeof time !== "number") return "";
      const ahead = offset ?? offsetAt(time);
      return differ ? `${spelled(time + ahead)} ${offsetText(ahead)}` : spelled(time + ahead);
    },
  };
}

export const INCOMPLETE =
  "This case still runs or began before the log. The model would take the missing steps for deviance, so it does not flag the case, and lists put it last.";

export const UNUSUAL_ONLY =
  "The score says how unusual the case is for its log. Unusual is not yet wrong: only a review can tell.";

export const NO_MODEL = "There is no model yet. It takes a log of 30 cases, or three cases labelled deviant.";

/** Never 0 or 1, since no score is certain. */
export function scoreText(score: number): string {
  return Math.min(0.999, Math.max(0.001, score)).toFixed(3);
}

export function signed(contribution: number): string {
  return `${contribution < 0 ? "-" : "+"}${Math.abs(contribution).toFixed(2)}`;
}
