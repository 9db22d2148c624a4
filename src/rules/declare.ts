import { and, not, OPEN, type Outcome, or, type Rule, type Trace, UNKNOWN } from "./rule.ts";

/** 1 at the code of each activity that is meant. */
export type ActivitySet = Uint8Array;

export interface TemplateArguments {
  readonly a: ActivitySet;
  readonly b: ActivitySet;
  readonly count: number;
  /** The time limit in milliseconds; Infinity for none. */
  readonly within: number;
}

export interface Template {
  readonly name: string;
  readonly activities: 1 | 2;
  readonly counted?: boolean;
  readonly timed?: boolean;
  readonly rule: (args: TemplateArguments) => Rule;
}

/** What may come between A and B: anything, anything but a repeat, or nothing. */
type Gap = "any" | "alternate" | "chain";

const failsAt = (index: number): Outcome => ({ holds: false, settledAt: index + 1 });
const HOLDS_SO_FAR: Outcome = { holds: true, settledAt: OPEN };

function stillWaiting({ times, openUntil }: Trace, deadline: number): Outcome {
  return openUntil > deadline ? failsAt(times.length) : { holds: false, settledAt: OPEN };
}

/** Whether a missing time leaves it open if a limit was kept. */
function isUntimed(from: number, to: number, within: number): boolean {
  return within < Infinity && Number.isNaN(to - from);
}

/** A time limit here runs from the start of the case. */
function existence(a: ActivitySet, count = 1, within = Infinity): Rule {
  return (trace) => {
    const { executions, times, began, beganEarlier } = trace;
    if (beganEarlier && within < Infinity) return UNKNOWN;
    let [seen, untimed, at] = [0, 0, 0];
    for (; at < executions.length && !(times[at] > began + within); at++) {
      if (!a[executions[at]]) continue;
      if (isUntimed(began, times[at], within)) untimed++;
      else if (++seen === count) return { holds: true, settledAt: at + 1 };
    }
    if (beganEarlier || seen + untimed >= count) return UNKNOWN;
    return at < executions.length ? failsAt(at) : stillWaiting(trace, began + within);
  };
}

function response({ a, b, within }: TemplateArguments, gap: Gap): Rule {
  return (trace) => {
    const { executions, times } = trace;
    let deadline: number | undefined;
    let inDoubt = trace.beganEarlier;
    for (let at = 0; at < executions.length; at++) {
      const activity = executions[at];
      if (deadline !== undefined) {
        if (times[at] > deadline) return failsAt(at);
        if (b[activity]) {
          inDoubt ||= isUntimed(deadline, times[at], within);
          deadline = undefined;
        } else if (gap === "chain" ? activity : gap === "alternate" && a[activity]) return failsAt(at);
      }
      // With no limit on the gap, one B answers every A before it, seen or not.
      if (b[activity] && gap === "any" && within === Infinity) inDoubt = false;
      if (a[activity]) deadline ??= times[at] + within;
    }
    if (deadline !== undefined) return stillWaiting(trace, deadline);
    return inDoubt ? UNKNOWN : HOLDS_SO_FAR;
  };
}

/** Fails at the first B for which an A before it is not there (`wanted`), or is there (not `wanted`). */
function lookingBack({ a, b, within }: TemplateArguments, gap: Gap, wanted: boolean): Rule {
  return ({ executions, times, beganEarlier }) => {
    // An unseen A can be no later than the first event seen.
    let latestA = beganEarlier ? times[0] : undefined;
    let isSeen = false;
    let inDoubt = beganEarlier;
    for (let at = 0; at < executions.length; at++) {
      const activity = executions[at];
      if (!activity) continue;
      if (b[activity]) {
        if (latestA === undefined || times[at] > latestA + within) {
          if (wanted) return failsAt(at);
        } else if (!isSeen || isUntimed(latestA, times[at], within)) inDoubt = true;
        else if (!wanted) return failsAt(at);
      }
      if (a[activity]) {
        if (wanted && gap === "any" && within === Infinity && !inDoubt) return { holds: true, settledAt: at + 1 };
        latestA = times[at];
        isSeen = true;
      } else if (gap === "chain" || (gap === "alternate" && b[activity])) latestA = undefined;
    }
    return inDoubt ? UNKNOWN : HOLDS_SO_FAR;
  };
}

function init({ a }: TemplateArguments): Rule {
  return ({ executions, beganEarlier }) => {
    if (beganEarlier) return UNKNOWN;
    const first = executions.findIndex(Boolean);
    return { holds: first >= 0 && a[executions[first]] === 1, settledAt: first < 0 ? OPEN : first + 1 };
  };
}

function end({ a }: TemplateArguments): Rule {
  return ({ executions, beganEarlier }) => {
    const last = executions.findLast(Boolean) ?? 0;
    return beganEarlier && !last ? UNKNOWN : { holds: a[last] === 1, settledAt: OPEN };
  };
}

/** A template applies only to the cases with an activity that sets it off. */
function setOffBy(sets: readonly ActivitySet[], rule: Rule): Rule {
  const setsOff = (activity: number): boolean => sets.some((set) => set[activity]);
  return (trace) => {
    const { holds, settledAt } = rule(trace);
    return { holds, settledAt, inapplicable: !trace.executions.some(setsOff) };
  };
}

const both = ({ a, b }: TemplateArguments): Rule => and(existence(a), existence(b));
const either = ({ a, b }: TemplateArguments): Rule => or(existence(a), existence(b));
const occurs = ({ a, count, within }: TemplateArguments): Rule => existence(a, count, within);
const counting = (name: string, rule: Template["rule"]): Template => ({
  name,
  activities: 1,
  counted: true,
  timed: true,
  rule,
});
const pairing = (name: string, rule: Template["rule"]): Template => ({ name, activities: 2, rule });
const ordering = (name: string, rule: Template["rule"]): Template => ({ name, activities: 2, timed: true, rule });
const GAPS = { "": "any", "Alternate ": "alternate", "Chain ": "chain" } as const;

export const TEMPLATES: readonly Template[] = [
  counting("Existence", occurs),
  counting("Absence", (args) => not(occurs(args))),
  counting("Exactly", (args) => and(occurs(args), not(occurs({ ...args, count: args.count + 1 })))),
  { name: "Init", activities: 1, rule: init },
  { name: "End", activities: 1, rule: end },
  pairing("Choice", either),
  pairing("Exclusive Choice", (args) => and(either(args), not(both(args)))),
  pairing("Responded Existence", ({ a, b }) => setOffBy([a], or(not(existence(a)), existence(b)))),
  pairing("Co-Existence", (args) => or(both(args), not(either(args)))),
  pairing("Not Responded Existence", (args) => not(both(args))),
  pairing("Not Co-Existence", (args) => not(both(args))),
  ...Object.entries(GAPS).flatMap(([word, gap]) => [
    ordering(`${word}Response`, (args) => setOffBy([args.a], response(args, gap))),
    ordering(`${word}Precedence`, (args) => setOffBy([args.b], lookingBack(args, gap, true))),
    ordering(`${word}Succession`, (args) =>
      setOffBy([args.a, args.b], and(response(args, gap), lookingBack(args, gap, true))),
    ),
  ]),
  // Negated, the three relations forbid the same traces.
  ...["Response", "Precedence", "Succession"].flatMap((relation) => [
    ordering(`Not ${relation}`, (args) => lookingBack(args, "any", false)),
    ordering(`Not Chain ${relation}`, (args) => lookingBack(args, "chain", false)),
  ]),
];
