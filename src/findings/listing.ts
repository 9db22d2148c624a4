import { spread } from "../core/arrays.ts";
import { shareInterval } from "../core/interval.ts";
import { withNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { Status } from "../labels/labels.ts";
import { largestAmount } from "../log/amounts.ts";
import { type Attribute, findAttribute, offsetOf, timeSpan, wallTimeOf } from "../log/log.ts";
import { isoText } from "../log/offsets.ts";
import { beliefFrom, priorOf } from "../normality/exceptions/belief.ts";
import { type Audit, typicalCaseOf } from "./audit.ts";
import { concentrationsOf } from "./facts/concentration.ts";
import { moneyIn } from "./facts/money.ts";
import { reachOf } from "./facts/reach.ts";
import { Periods, trendOf } from "./facts/trend.ts";
import type { Answers, Change, Conclusion, Finding, FindingCase, Findings } from "./finding.ts";
import { breachEvent, type Group } from "./group.ts";

/** What reviewers and the calendar add to an audit. */
export interface Standing {
  readonly status: Int8Array;
  readonly conclusions?: readonly Conclusion[];
  /** A time on the log's clock. */
  readonly since?: number;
  /** The cases that each finding had in an earlier list, by its id. It is used if there is no date. */
  readonly earlier?: ReadonlyMap<string, ReadonlySet<string>>;
  /** Lists up to so many discovered findings, also weak ones. */
  readonly count?: number;
}

/** Unless a count is given, the list has no more than so many, of at least this merit. */
const USUAL = { count: 20, merit: 3, meritOfGraveKind: 1, firmShare: 0.01 };
const GRAVE_KINDS = ["missing step", "order", "repetition", "duties"];
/** What raises or lowers a finding, on the scale of its merit. */
const BONUS = {
  concentration: 0.4,
  money: 0.4,
  control: 3,
  confirmed: 5,
  new: 1.5,
  continuing: 0,
  stopped: -2,
  accepted: -100,
};

type Facts = Pick<Finding, "money" | "concentrations" | "trend" | "typicalCase">;

/** Turns the groups of an audit into findings. What no answer can change is worked out once. */
export class Listing {
  readonly audit: Audit;
  readonly #amounts?: Attribute;
  readonly #periods: Periods;
  readonly #facts = new WeakMap<Group, Facts>();
  readonly #usualAmount: number;

  constructor(audit: Audit, amounts?: Attribute) {
    const { log } = audit;
    this.audit = audit;
    this.#amounts = amounts;
    this.#periods = new Periods(log);
    const sample = spread(log.caseIds.length, 5000);
    this.#usualAmount = amounts ? moneyIn(log, amounts, sample).total / sample.length : 0;
  }

  /** The findings, and the group behind each. */
  list(
    controls: readonly Group[],
    standing: Standing,
  ): Findings<Finding> & { readonly groups: ReadonlyMap<string, Group> } {
    const { log, discovered, faint, tested, scope, notices } = this.audit;
    const { count, since } = standing;
    const ranked = (groups: readonly Group[]) =>
      groups.map((group) => this.#assessed(group, standing)).sort((a, b) => b.merit - a.merit);
    const candidates = ranked(discovered.filter((group) => !controls.some((control) => hasSameCases(control, group))));
    const isWorthListing = ({ finding, merit }: (typeof candidates)[number]): boolean =>
      count !== undefined || merit >= (isGrave(finding) ? USUAL.meritOfGraveKind : USUAL.merit);
    const chosen = candidates.filter(({ finding }) => !finding.conclusion).filter(isWorthListing);
    const concluded = candidates.filter(({ finding }) => finding.conclusion);
    const shown = [...concluded, ...chosen.slice(0, USUAL.count + (count ?? 0))]
      .sort((a, b) => b.merit - a.merit)
      .slice(0, count);
    const listed = [...ranked(controls), ...shown].sort((a, b) => b.merit - a.merit);
    const span = timeSpan(log);
    const [first, last] = [span?.first, span?.last].map((time = Number.NaN) =>
      isoText(time, offsetOf(log, Math.max(0, log.time.indexOf(time)))),
    );
    return {
      findings: listed.map(({ finding }) => finding),
      groups: new Map(listed.map(({ group }) => [group.id, group])),
      unlisted: candidates.length - shown.length + faint,
      tested,
      scope: {
        log: log.name,
        cases: log.caseIds.length,
        events: log.time.length,
        first,
        last,
        since: since === undefined ? undefined : new Date(since).toISOString().slice(0, 19).replace("T00:00:00", ""),
        ...scope,
      },
      ...withNotices(notices),
    };
  }

  /** The case at the place `member` among those of a group. */
  caseOf(group: Group, member: number, status: Int8Array): FindingCase {
    const { log } = this.audit;
    const [caseIndex, event] = [group.cases[member], breachEvent(log, group, member)];
    const { text, events, gap, relatedCases } = group.evidenceAt(member);
    const people = findAttribute(log, log.layout.resourceColumn ?? "");
    const amount = this.#amounts ? largestAmount(log, this.#amounts, caseIndex) : Number.NaN;
    return {
      case: log.caseIds[caseIndex],
      text,
      events,
      gap,
      relatedCases,
      time: event === undefined ? null : isoText(log.time[event], offsetOf(log, event)),
      person: people?.texts[people.codes[people.perCase ? caseIndex : (event ?? -1)]] || undefined,
      amount: Number.isNaN(amount) ? undefined : amount,
      label: status[caseIndex] === Status.unlabelled ? undefined : status[caseIndex] ? "deviant" : "normal",
    };
  }

  #assessed(group: Group, standing: Standing): { group: Group; finding: Finding; merit: number } {
    const { id, source, kind, title, habit, population, rule, problem, alsoBreaks } = group;
    const { caseIds } = this.audit.log;
    const facts = once(this.#facts, group, () => this.#factsOf(group));
    const answers = answersIn(group, standing.status);
    const conclusion = [group, ...alsoBreaks].flatMap(
      (one) => standing.conclusions?.findLast((made) => made.id === one.id) ?? [],
    )[0];
    const change = this.#changeOf(group, standing, conclusion);
    const cases = group.cases.map((caseIndex) => caseIds[caseIndex]);
    const finding = {
      id,
      title,
      source,
      kind,
      habit,
      population,
      cases,
      rule,
      problem,
      alsoBreaks,
      ...facts,
      answers,
      conclusion,
      change,
    };
    if (!cases.length) return { group, finding, merit: problem ? -1000 : -2000 };
    const prior = priorOf(group.merit);
    const { scheme } = beliefFrom(answers.deviant, answers.normal, prior, 0.02);
    const dearness = Math.log((facts.money?.total ?? 0) / cases.length / this.#usualAmount) / 2;
    const merit =
      group.merit +
      Math.max(-6, Math.min(6, Math.log(scheme / (1 - scheme)) - Math.log(prior / (1 - prior)))) +
      BONUS.concentration * Number(facts.concentrations.length > 0) +
      BONUS.money * Math.max(-1, Math.min(1, dearness || 0)) +
      (source === "control" ? BONUS.control : 0) +
      (conclusion ? BONUS[conclusion.decision] : change ? BONUS[change.status] : 0);
    return { group, finding, merit };
  }

  #factsOf(group: Group): Facts {
    const { log } = this.audit;
    const reach = reachOf(log, group.activities[0]);
    const members = [...group.cases.keys()].filter((member) => breachEvent(log, group, member) !== undefined);
    const events = members.map((member) => breachEvent(log, group, member) ?? 0);
    const cases = members.map((member) => group.cases[member]);
    return {
      money: this.#amounts && moneyIn(log, this.#amounts, group.cases),
      concentrations: concentrationsOf(log, this.#periods, { cases, events }, reach, group.givenColumn),
      trend: cases.length ? trendOf(this.#periods, events, reach) : undefined,
      typicalCase: cases.length ? log.caseIds[typicalCaseOf(this.audit, group, reach.cases) ?? -1] : undefined,
    };
  }

  #changeOf(group: Group, { status, since, earlier }: Standing, conclusion?: Conclusion): Change | undefined {
    const { log } = this.audit;
    if ((since === undefined && !earlier) || !group.cases.length) return undefined;
    const before = [group, ...group.alsoBreaks].flatMap(({ id }) => earlier?.get(id) ?? [])[0];
    const isRecent = (one: number, member: number): boolean =>
      since === undefined
        ? !before?.has(log.caseIds[one])
        : wallTimeOf(log, breachEvent(log, group, member) ?? -1) >= since;
    const recent = group.cases.filter(isRecent);
    const newCases = recent.filter((one) => status[one] !== Status.normal).map((one) => log.caseIds[one]);
    if (conclusion?.decision === "accepted" || (recent.length && !newCases.length))
      return { status: "accepted", newCases: [] };
    const isKnown = !!before || !!conclusion || recent.length < group.cases.length;
    return { status: !recent.length ? "stopped" : isKnown ? "continuing" : "new", newCases };
  }
}

function answersIn({ cases }: Group, status: Int8Array): Answers {
  const [deviant, normal] = [Status.deviant, Status.normal].map(
    (wanted) => cases.filter((one) => status[one] === wanted).length,
  );
  return { deviant, normal, confirmed: deviant + normal ? shareInterval(deviant, deviant + normal) : undefined };
}

/** A finding that was saved as a control is not told twice. */
function hasSameCases(a: Group, b: Group): boolean {
  return a.cases.length === b.cases.length && a.cases.every((one, at) => one === b.cases[at]);
}

/** Even one breach of a firm habit of such a kind is worth telling. */
function isGrave({ kind, cases, population }: Finding): boolean {
  return GRAVE_KINDS.includes(kind) && cases.length <= USUAL.firmShare * population;
}
