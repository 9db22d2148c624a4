import { counted, percent, thousands } from "../core/words.ts";
import { skippedInWords } from "../log/inspect.ts";
import type { Finding, Findings } from "./finding.ts";

/** The size of a finding: "75 cases, with 310,200 in amount". */
export function sizeInWords({ cases, money, source, population, problem }: Finding): string {
  if (problem && !cases.length) return `Not tested: ${problem}`;
  if (source === "control" && !cases.length) return `Kept in ${counted(population, "case")}`;
  const size = counted(cases.length, "case");
  if (!money || money.lacking === cases.length) return size;
  return `${size}, with ${thousands(money.total)} in ${money.column}${money.lacking ? ` (${thousands(money.lacking)} give none)` : ""}`;
}

/** What else there is to say of a finding, a sentence an item. */
export function remarksOn({ concentrations, trend, answers, change, conclusion, problem, cases }: Finding): string[] {
  const { deviant, normal, confirmed } = answers;
  const changes = change && {
    new: "It is new",
    continuing: `It continues, with ${counted(change.newCases.length, "new case")}`,
    stopped: "It has stopped",
    accepted: !conclusion && "Its recent cases were all found normal",
  };
  return [
    problem && cases.length > 0 && `It was tested only in part: ${problem.replace(/[.?]$/, "")}`,
    change && changes?.[change.status],
    ...concentrations.map(({ text }) => text),
    trend && trend.direction !== "steady" && `It is ${trend.direction}`,
    confirmed &&
      `${thousands(deviant)} of ${counted(deviant + normal, "labelled case is", "labelled cases are")} deviant ` +
        `(likely ${percent(confirmed.low)} to ${percent(confirmed.high)} of all, if they are typical)`,
    conclusion &&
      `${conclusion.author} ${conclusion.decision} it on ${conclusion.time.slice(0, 10)}${conclusion.note && `: ${conclusion.note.replace(/\.$/, "")}`}`,
  ].flatMap((remark) => (remark ? `${remark}.` : []));
}

export function testedInWords({ tested, unlisted, scope, stopped = [] }: Findings<Finding>): string {
  const [habits, kept] = (["habits", "kept"] as const).map((count) =>
    tested.reduce((total, kind) => total + kind[count], 0),
  );
  const kinds = tested.length ? ` (${tested.map(({ kind }) => kind).join(", ")})` : "";
  const rest = unlisted ? ` ${counted(unlisted, "weaker exception is", "weaker exceptions are")} not listed.` : "";
  const names = stopped.map(({ title, cases }) => `${title} (had ${counted(cases, "case")})`);
  const ended = names.length ? ` Stopped since the earlier log: ${names.join("; ")}.` : "";
  const skipped = skippedInWords(scope)
    .map((sentence) => ` ${sentence}`)
    .join("");
  const unbroken = kept ? ` No case breaks ${thousands(kept)} of them.` : "";
  return `Tested ${counted(habits, "habit")} in ${counted(scope.cases, "case")}${kinds}.${unbroken}${rest}${ended}${skipped}`;
}
