import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said, type Wording } from "../../core/messages.ts";
import { percent } from "../../core/words.ts";
import { Vocabulary } from "../../features/vocabulary.ts";
import { type EventLog, findAttribute, type TextColumn } from "../../log/log.ts";
import { categoryOf } from "../../log/values.ts";
import type { Model } from "../model.ts";
import { eachEvent } from "./baseline.ts";
import { type Sample, sampleOf } from "./census.ts";
import { type Change, censusFor, findChanges } from "./changes.ts";
import { type ChangeOptions, corrected, scaled, withActivities, withAttribute } from "./corrections.ts";
import { baselineFor } from "./older-baseline.ts";

/** A refusal takes a log of so many cases, and that so many cases and such a share of the flags hang on the changes. */
const REFUSAL = { cases: 100, changedCases: 5, share: 0.2 };
const MOST_SCORED_EVENTS = 50_000;
const MOST_TOLD = 10;

/** For each case of a sample, whether it is flagged: once or, by a model for running cases, after each event. */
export type Flagger = (log: EventLog, model: Model, sample: Sample) => boolean[][];

export interface CheckedLog {
  readonly log: EventLog;
  readonly notices: readonly Message[];
}

/**
 * Compares a log with the model's training log, and returns it with the user's corrections. It refuses the log only
 * for changes that time alone does not bring, and only if undoing them would give other verdicts.
 */
export function checkChanges(
  given: EventLog,
  options: ChangeOptions & { readonly model: Model },
  flagsOf: Flagger,
): CheckedLog {
  const { model, allowChanges } = options;
  const log = corrected(given, model, options);
  const census = censusFor(model);
  eachEvent(log, model.plan, baselineFor(model).activities, sampleOf(log, model), census.add.bind(census));
  const changes = findChanges(model, census);

  let undone = log;
  const abrupt = changes.filter((change) => {
    const without = change.abrupt && census.cases >= REFUSAL.cases ? withoutChange(undone, model, change) : undefined;
    undone = without ?? undone;
    return without;
  });
  const share = abrupt.length ? flagsAtStake(log, undone, model, flagsOf) : 0;
  const atStake = `About ${percent(share)} of the flags depend on this`;
  if (share >= REFUSAL.share && !allowChanges) {
    const problem = `${log.name} differs too much from the log that the model was trained on.`;
    const remedy = said`${atStake}. To use the model all the same, add ${option("allowChanges")}.`;
    const lines = inWords(abrupt).flatMap(({ wording }) => said`- ${wording}\n`);
    throw new InputError("data-changed-too-much", said`${problem}\n${lines}${remedy}`, { share });
  }
  const notices = inWords([...abrupt, ...changes.filter((change) => !abrupt.includes(change))]);
  return {
    log,
    notices:
      share >= REFUSAL.share
        ? [...notices, message("flags-at-stake", `${atStake}. Do not rely on the scores.`, { share })]
        : notices,
  };
}

function inWords(changes: readonly Change[]): Message[] {
  const told = changes.slice(0, MOST_TOLD).map((change) => {
    const { kind, subject } = change;
    return message("changed-data", said`Changed data: ${change.text}. ${remedyFor(change)}`, { kind, subject });
  });
  const more = changes.length - told.length;
  return more ? [...told, message("more-changes", `There are ${more} more such changes.`, { count: more })] : told;
}

function remedyFor(change: Change): Wording {
  const { subject } = change;
  if (change.kind === "renamed") return said`If so, add ${option("rename", `${subject}=${change.now}`)}.`;
  if (change.kind === "rescaled")
    return said`If so, add ${option("scale", `${subject}=${Number((1 / change.factor).toPrecision(2))}`)}.`;
  if (change.kind === "new values")
    return said`Train again on data with these values, or leave the column out with ${option("ignore", subject)}.`;
  return change.abrupt
    ? said`Check ${option("activityColumn")}, or give their old names with ${option("rename", "OLD=NEW")}.`
    : said`If they were renamed, add ${option("rename", "OLD=NEW")}.`;
}

/** The log as it might be without a change, or nothing if the whole log shows the change to be less than abrupt. */
function withoutChange(log: EventLog, { plan }: Model, change: Change): EventLog | undefined {
  const { kind, subject } = change;
  if (kind === "renamed") {
    const isStillUsed = new Vocabulary(log.activity.texts).placeOf(subject) >= 0;
    return isStillUsed ? undefined : withActivities(log, new Map([[change.now, subject]]));
  }
  if (kind === "new activities") {
    const texts = matchedByRank(log.activity, plan.activities);
    return texts && { ...log, activity: { ...log.activity, texts } };
  }
  const attribute =
    findAttribute(log, subject) ??
    (subject === plan.resource ? findAttribute(log, log.layout.resourceColumn ?? "") : undefined);
  if (!attribute) return undefined;
  if (kind === "rescaled") return withAttribute(log, attribute, scaled(attribute, 1 / change.factor));
  const texts = matchedByRank(attribute, plan.attributes.find(({ name }) => name === subject)?.values ?? []);
  return texts && withAttribute(log, attribute, { ...attribute, texts });
}

/**
 * Puts the `known` values, commonest first, in the place of a column's commonest ones. That shows how far the model
 * relies on them. One new value or two that follow older ones, such as a year or a version, come with time.
 */
function matchedByRank({ codes, texts }: TextColumn, known: readonly string[]): string[] | undefined {
  const counts = new Int32Array(texts.length);
  for (const code of codes) counts[code]++;
  const used = [...texts.keys()].filter((code) => code && counts[code]).sort((a, b) => counts[b] - counts[a]);
  const vocabulary = new Vocabulary(known);
  const fresh = used.filter((code) => vocabulary.placeOf(categoryOf(texts[code])) < 0);
  const isRecoded = fresh.length >= 5 || (fresh.length === used.length && fresh.length >= Math.max(2, known.length));
  if (!isRecoded) return undefined;
  const matched = [...texts];
  for (const [rank, code] of fresh.slice(0, known.length).entries()) matched[code] = known[rank];
  return matched;
}

/** Of the flags that a sample gets in either of two versions of a log, the share that it gets in only one. */
function flagsAtStake(log: EventLog, undone: EventLog, model: Model, flagsOf: Flagger): number {
  const sample = sampleOf(log, model, MOST_SCORED_EVENTS);
  const [flags, otherFlags] = [log, undone].map((version) => flagsOf(version, model, sample));
  let [flagged, changed, changedCases] = [0, 0, 0];
  for (const [at, rows] of flags.entries()) {
    const differing = rows.filter((flag, row) => flag !== otherFlags[at][row]).length;
    flagged += rows.filter((flag, row) => flag || otherFlags[at][row]).length;
    changed += differing;
    changedCases += Number(differing > 0);
  }
  return changedCases < REFUSAL.changedCases ? 0 : changed / flagged;
}
