import { sum } from "../../core/arrays.ts";
import { counted, percent, thousands } from "../../core/words.ts";
import { countOf, Status } from "../../labels/labels.ts";
import { skippedInWords } from "../../log/inspect.ts";
import { policyInWords } from "../../monitor/engine/policy.ts";
import { TEST_SHARE } from "../split.ts";
import type { Ground } from "../trial.ts";

interface Runs {
  readonly prefixes?: number;
  readonly seeds: number;
  readonly withoutLabels: boolean;
  /** Whether any model's scores rested on what is usual in the log. */
  readonly usesNormality: boolean;
}

/** How the figures were measured. */
export function methodInWords(
  { log, labels, settled, recent, split, withPool, top, policy }: Ground,
  { prefixes, seeds, withoutLabels, usesNormality }: Runs,
): string[] {
  const status = labels.status.filter((_, caseIndex) => !settled.unsettled[caseIndex]);
  const [open, tooNew] = [labels.status.length - status.length, sum(recent ?? [])];
  const [deviant, normal, unlabelled] = [Status.deviant, Status.normal, Status.unlabelled].map((wanted) =>
    countOf(status, wanted),
  );
  const known = withoutLabels ? "" : " (a label without a decided_event counts as known by then)";
  const test = {
    time: `the ${percent(TEST_SHARE)} that began last, with training cut off where they begin${known}`,
    random: `a random ${percent(TEST_SHARE)}`,
    none: "the same log that it learnt from, as an audit would",
  }[split];
  const early = withoutLabels
    ? `Each case is scored once, after its first ${counted(prefixes ?? 0, "event")}, or before its decided_event if that comes sooner.`
    : `Every prefix of up to ${counted(prefixes ?? 0, "event")} is scored.`;
  return [
    withoutLabels &&
      "The model is given no label. The labels only measure it, and show which columns would give them away.",
    `Of ${thousands(deviant)} deviant, ${thousands(normal)} normal and ${thousands(unlabelled)} unlabelled cases, each run tests on ${test}.`,
    ...skippedInWords(log.layout),
    open > 0 && `${counted(open, "case is", "cases are")} set aside as running, or as begun before the log.`,
    tooNew > 0 &&
      `The test ends before the ${counted(tooNew, "latest case")}, which began too late for slow outcomes to show.`,
    prefixes ? early : "Finished cases are scored.",
    `Figures are means of ${counted(seeds, "run")}, with 95% intervals.`,
    !withoutLabels && `The top k is the ${top} highest scores.`,
    usesNormality &&
      !withoutLabels &&
      "Where it had few labels, auto also used what is usual in the log, as it does in train.",
    policy &&
      `Alarms come from playing each whole test case through the monitor's policy: ${policyInWords(policy)}. A deviant is caught if its alarm comes before its deciding event, or else before its last.`,
    withPool &&
      "Too few cases are labelled normal to know precision or AUC. Recall is that of the known deviants in the test, ranked among all test cases; unknown deviants rightly take some of the top places.",
    !withPool &&
      unlabelled > 0 &&
      "Only labelled cases are tested. If they were picked, not drawn at random, other cases may fare differently.",
  ].filter((sentence) => typeof sentence === "string");
}
