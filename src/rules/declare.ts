import { and, not, OPEN, type Outcome, or, type Rule, type Trace, UNKNOWN } from "./rule.ts";
import { resumable, searchIn } from "./scans.ts";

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
  return resumable((trace) => {
    const { began, beganEarlier } = trace;
    if (beganEarlier && within < Infinity) return () => UNKNOWN;
    let [seen, untimed] = [0, 0];
    const search = searchIn(trace, (at) => {
      if (trace.times[at] > began + within) return true;
      if (!a[trace.executions[at]]) return false;
      if (!isUntimed(began, trace.times[at], within)) return ++seen === count;
      untimed++;
      return false;
    });
    return () => {
      const at = search();
      if (seen && seen === count) return { holds: true, settledAt: at + 1 };
      if (beganEarlier || seen + untimed >= count) return UNKNOWN;
      return at >= 0 ? failsAt(at) : stillWaiting(trace, began + within);
    };
  });
}

function response({ a, b, within }: TemplateArguments, gap: Gap): Rule {
  return resumable((trace) => {
    let deadline: number | undefined;
    let inDoubt = trace.beganEarlier;
    const failure = searchIn(trace, (at) => {
      const [activity, time] = [trace.executions[at], trace.times[at]];
      if (deadline !== undefined) {
        if (time > deadline) return true;
        if (b[activity]) {
          inDoubt ||= isUntimed(deadline, time, within);
          deadline = undefined;
        } else if (gap === "chain" ? activity : gap === "alternate" && a[activity]) return true;
      }
      // With no limit on the gap, one B answers every A before it, seen or not.
      if (b[activity] && gap === "any" && within === Infinity) inDoubt = false;
      if (a[activity]) deadline ??= time + within;
      return false;
    });
    return () => {
      const at = failure();
      if (at >= 0) return failsAt(at);
      if (deadline !== undefined) return stillWaiting(trace, deadline);
      return inDoubt ? UNKNOWN : HOLDS_SO_FAR;
    };
  });
}

/** Fails at the first B for which an A before it is not there (`wanted`), or is there (not `wanted`). */
function lookingBack({ a, b, within }: TemplateArguments, gap: Gap, wanted: boolean): Rule {
  return resumable((trace) => {
    // An unseen A can be no later than the first event seen.
    let latestA = trace.beganEarlier ? trace.times[0] : undefined;
    let isSeen = false;
    let inDoubt = trace.beganEarlier;
    let holds = false;
    const settling = searchIn(trace, (at) => {
      const [activity, time] = [trace.executions[at], trace.times[at]];
      if (!activity) return false;
      if (b[activity]) {
        if (latestA === undefined || time > latestA + within) {
          if (wanted) return true;
        } else if (!isSeen || isUntimed(latestA, time, within)) inDoubt = true;
        else if (!wanted) return true;
      }
      if (a[activity]) {
        holds = wanted && gap === "any" && within === Infinity && !inDoubt;
        latestA = time;
        isSeen = true;
      } else if (gap === "chain" || (gap === "alternate" && b[activity])) latestA = undefined;
      return holds;
    });
    return () => {
      const at = settling();
      if (at >= 0) return { holds, settledAt: at + 1 };
      return inDoubt ? UNKNOWN : HOLDS_SO_FAR;
    };
  });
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
  const setOffAt = resumable((trace) => searchIn(trace, (at) => sets.some((set) => set[trace.executions[at]])));
  return (trace) => {
    const { holds, settledAt } = rule(trace);
    return { holds, settledAt, inapplicable: setOffAt(trace) < 0 };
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
