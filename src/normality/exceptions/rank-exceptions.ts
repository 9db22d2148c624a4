import { once } from "../../core/once.ts";
import { GRAVITY, HABIT_CLASSES } from "../habits/habit.ts";
import { FLOW_VIEWS } from "../sequences/views.ts";
import type { Exception, RankedException } from "./exception.ts";

/** As `GRAVITY` has it for habits. */
const SIGHTING_GRAVITY = { "rare step": 0.3, succession: 0.1, "person or value": 1 };
/** More cases than this, or a rarer breach than one in this many, add little more. One in `habitFrom` is no habit yet. */
const ENOUGH = { cases: 10, oneIn: 500, habitFrom: 30 };
/** What an exception loses if all its cases are odd at other events too, as cases that are merely messy are. */
const MESSY = 2.5;
/** A rare step, an odd hour or a rush is no fault in itself. With far more cases than this, it is one of the ways things are done. */
const PRACTICE = { cases: 40, share: 0.002 };
const MOST_RANKED = 3000;

export function classOf({ habit, sighting }: Exception): [name: string, gravity: number] {
  if (habit) return [HABIT_CLASSES[habit.kind], GRAVITY[HABIT_CLASSES[habit.kind]]];
  const name = !sighting?.near ? "rare step" : sighting.view < FLOW_VIEWS ? "succession" : "person or value";
  return [name, SIGHTING_GRAVITY[name]];
}

const shareOf = ({ cases, population }: Exception): number => cases.length / population;

/** Many cases and a firm habit. A value that only trails off from the others counts for less than one that stands apart. */
function meritAlone(exception: Exception): number {
  const { cases, habit } = exception;
  const size = 2 * Math.log(cases.length / (1 + cases.length / ENOUGH.cases));
  const firmness = -Math.log(ENOUGH.habitFrom * (shareOf(exception) + 1 / ENOUGH.oneIn));
  const trailsOff = habit?.tail ? !habit.apart : habit?.kind === "repeat" && habit.limit > 1;
  const isBurst = habit?.kind === "hours" && habit.apart;
  const [, gravity] = classOf(exception);
  const many = Math.max(PRACTICE.cases, PRACTICE.share * exception.population);
  const practice = habit && gravity > 0.5 ? 0 : 1.5 * Math.log1p(cases.length / many);
  return size + firmness + Math.log(gravity) - (trailsOff ? 2 : 0) + (isBurst ? 1 : 0) - practice;
}

/** The exceptions by their merit, with one for each cause. */
export function rankExceptions(all: readonly Exception[]): RankedException[] {
  const byMerit = (a: { merit: number }, b: { merit: number }): number => b.merit - a.merit;
  const alone = all.map((exception) => ({ exception, merit: meritAlone(exception) })).sort(byMerit);
  const candidates = alone.slice(0, MOST_RANKED);
  const names = candidates.map(({ exception }) => classOf(exception)[0]);
  const sizes = Float64Array.from(candidates, ({ exception }) => exception.cases.length);
  const shares = Float64Array.from(candidates, ({ exception }) => shareOf(exception));
  // Among many habits tested, some are broken by chance. The others of its class and size show how much of that there is.
  const discounted = candidates.map(({ exception, merit }, at) => {
    let rivals = 0;
    for (let other = 0; other < names.length; other++)
      if (names[other] === names[at] && 2 * sizes[other] >= sizes[at] && shares[other] <= 4 * shares[at]) rivals++;
    return { exception, merit: merit - Math.log(rivals) };
  });
  const causes = oneForEachCause(discounted.sort(byMerit));
  const oddAt = new Map<number, number[]>();
  for (const { cases, positions, merit } of causes)
    for (const [member, one] of merit > 0 ? cases.entries() : [])
      once(oddAt, one, (): number[] => []).push(positions[member]);
  return causes
    .map((cause) => {
      const isElsewhere = (member: number) => (position: number) => position !== cause.positions[member];
      const messy = cause.cases.filter((one, member) => oddAt.get(one)?.some(isElsewhere(member)));
      return { ...cause, merit: cause.merit - (MESSY * messy.length) / cause.cases.length };
    })
    .sort(byMerit);
}

/** An exception joins a better one that has much the same cases, or that has nearly all of its cases and is not far larger. */
function oneForEachCause(ranked: readonly { exception: Exception; merit: number }[]): RankedException[] {
  const causes: RankedException[] = [];
  const causesOf = new Map<number, number[]>();
  for (const { exception, merit } of ranked) {
    const shared = new Map<number, number>();
    for (const one of exception.cases)
      for (const at of causesOf.get(one) ?? []) shared.set(at, (shared.get(at) ?? 0) + 1);
    const size = exception.cases.length;
    const isSame = ([at, both]: [number, number]): boolean => {
      const otherSize = causes[at].cases.length;
      return 3 * both >= size + otherSize || (both >= 0.8 * size && 10 * size >= otherSize);
    };
    const [same] = [...shared].find(isSame) ?? [];
    if (same !== undefined) causes[same] = joined(causes[same], exception, shared.get(same) ?? 0);
    else {
      for (const one of exception.cases) once(causesOf, one, (): number[] => []).push(causes.length);
      causes.push({ ...exception, merit, alike: [] });
    }
  }
  return causes;
}

/** Of two that tell the same, the one that has all of the other's cases and a few more speaks for both. */
function joined({ merit, alike, ...first }: RankedException, second: Exception, both: number): RankedException {
  const [size, otherSize] = [first.cases.length, second.cases.length];
  const isFuller =
    both === size && otherSize > size && otherSize <= 1.25 * size && classOf(first)[0] === classOf(second)[0];
  return isFuller ? { ...second, merit, alike: [first, ...alike] } : { ...first, merit, alike: [...alike, second] };
}
