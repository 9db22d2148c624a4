import { shareInterval } from "../../core/interval.ts";
import { once } from "../../core/once.ts";
import { DAY } from "../../log/time-units.ts";
import type { DayTally } from "./outcome-store.ts";
import { PERIODS, type Period, type Precision, type Tally } from "./schemas.ts";

const RECENT_DAYS = 30;
const MOST_PERIODS = 31;

const dateOf = (day: number): string => new Date(day * DAY).toISOString().slice(0, 10);
const FIRST_DATE: Record<Period, (day: number) => string> = {
  day: dateOf,
  // Day 0 was a Thursday.
  week: (day) => dateOf(7 * Math.floor((day + 3) / 7) - 3),
  month: (day) => `${dateOf(day).slice(0, 8)}01`,
};

/** How often the alarms were right: in all, lately, and by the period in which they were raised. */
export function precisionOf(days: readonly DayTally[], asked?: Period): Precision {
  const by = asked ?? PERIODS.find((period) => grouped(days, period).size <= MOST_PERIODS) ?? "month";
  const latest = days.at(-1)?.day ?? 0;
  return {
    total: tallyOf(days),
    recent: tallyOf(days.filter(({ day }) => day > latest - RECENT_DAYS)),
    by,
    periods: Array.from(grouped(days, by), ([from, within]) => ({ from, ...tallyOf(within) })),
  };
}

function grouped(days: readonly DayTally[], by: Period): Map<string, DayTally[]> {
  const periods = new Map<string, DayTally[]>();
  for (const tally of days) once(periods, FIRST_DATE[by](tally.day), (): DayTally[] => []).push(tally);
  return periods;
}

function tallyOf(days: readonly DayTally[]): Tally {
  const [alarms, deviant, normal] = (["alarms", "deviant", "normal"] as const).map((name) =>
    days.reduce((total, day) => total + day[name], 0),
  );
  const answered = deviant + normal;
  const { share, low, high } = shareInterval(deviant, answered);
  return {
    alarms,
    deviant,
    normal,
    unanswered: alarms - answered,
    precision: answered ? share : null,
    interval: answered ? [low, high] : null,
  };
}
