import { amount, percent } from "../core/words.ts";
import type { Evidence } from "./evidence.ts";
import type { Usual } from "./profiles/usual.ts";

/** Evidence in the log's own words, such as "Change Price occurs 3 times; normal cases: 0". */
export function evidenceText(evidence: Evidence): string {
  const { key, value, usual, atSomePoint, breach } = evidence;
  if (breach) return breach.expected ? `${breach.what}; ${breach.expected}` : breach.what;
  if (atSomePoint) return key.ofSomeEvent?.[value ? 0 : 1] ?? `at some point, ${statement(evidence)}`;
  return usual ? `${statement(evidence)}; ${usual.among}: ${contrast(usual, value)}` : statement(evidence);
}

function statement({ key: { name, form, phrase = name }, value }: Evidence): string {
  if (form === "flag") return value ? name : phrase;
  if (form === "amount") return `${name}: ${amount(value)}`;
  return `${phrase} ${value === 1 ? "once" : `${amount(value)} times`}`;
}

/** How many cases share a category. For a number the median or, if the value is that, how many cases differ. */
function contrast(usual: Usual, value: number): string {
  if (usual.kind === "category") return percent(usual.share);
  const { median, lower, higher } = usual;
  if (median !== value) return amount(median);
  if (!median) return `${percent(lower + higher)} have more`;
  if (!lower && !higher) return "the same";
  return lower > higher ? `${percent(lower)} have less` : `${percent(higher)} have more`;
}

/** What is usual, to stand beside a value: "median 120, above 96%" or "3% of cases; mostly north". */
export function usualText(usual: Usual, numberText: (value: number) => string = amount): string {
  // A profile is too coarse for the finer statements.
  const isFine = usual.among === "cases";
  if (usual.kind === "category") {
    const { share, among, mostly } = usual;
    const shareText = isFine && share < 0.001 ? "under 0.1%" : percent(share);
    return `${shareText} of ${among}${mostly === undefined ? "" : `; mostly ${mostly}`}`;
  }
  const { median, lower, higher } = usual;
  const share = Math.max(lower, higher);
  const place = `${lower > higher ? "above" : "below"} ${percent(Math.min(0.99, share))}`;
  return `median ${numberText(median)}${isFine && share > 0.75 ? `, ${place}` : ""}`;
}
