import { spread } from "../core/arrays.ts";
import { withNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { Status } from "../labels/labels.ts";
import { largestAmount } from "../log/amounts.ts";
import { type Attribute, findAttribute, offsetOf, timeSpan } from "../log/log.ts";
import { isoText } from "../log/offsets.ts";
import { type Audit, typicalCaseOf } from "./audit.ts";
import { concentrationsOf } from "./facts/concentration.ts";
import { moneyIn } from "./facts/money.ts";
import { reachOf } from "./facts/reach.ts";
import { Periods, trendOf } from "./facts/trend.ts";
import type { Finding, FindingCase, Findings, Money } from "./finding.ts";
import { breachEvent, type Group, hasSameCases } from "./group.ts";
import { meritOf } from "./merit.ts";
import { answersIn, changeOf, type Standing } from "./standing.ts";

/** Unless a count is given, the list has no more than so many discovered findings that await a conclusion. */
const USUAL_COUNT = 20;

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
    // A finding that was saved as a control is not told twice.
    const candidates = ranked(discovered.filter((group) => !controls.some((control) => hasSameCases(control, group))));
    const chosen = candidates.filter(({ finding, isClear }) => !finding.conclusion && (isClear || count !== undefined));
    const concluded = candidates.filter(({ finding }) => finding.conclusion);
    const shown = [...concluded, ...chosen.slice(0, count ?? USUAL_COUNT)]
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
        ...(log.layout.skippedRows && { skippedRows: log.layout.skippedRows }),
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

  moneyIn(cases: Iterable<number>): Money | undefined {
    return this.#amounts && moneyIn(this.audit.log, this.#amounts, cases);
  }

  #assessed(group: Group, standing: Standing): { group: Group; finding: Finding; merit: number; isClear: boolean } {
    const { id, source, kind, title, habit, population, rule, problem, alsoBreaks } = group;
    const { caseIds } = this.audit.log;
    const facts = once(this.#facts, group, () => this.#factsOf(group));
    const answers = answersIn(group, standing.status);
    const conclusion = [group, ...alsoBreaks].flatMap(
      (one) => standing.conclusions?.findLast((made) => made.id === one.id) ?? [],
    )[0];
    const change = changeOf(this.audit.log, group, standing, conclusion);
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
    return { group, finding, ...meritOf(finding, group.merit, this.#usualAmount) };
  }

  #factsOf(group: Group): Facts {
    const { log } = this.audit;
    const reach = reachOf(log, group.activities[0]);
    const members = [...group.cases.keys()].filter((member) => breachEvent(log, group, member) !== undefined);
    const events = members.map((member) => breachEvent(log, group, member) ?? 0);
    const cases = members.map((member) => group.cases[member]);
    return {
      money: this.moneyIn(group.cases),
      concentrations: concentrationsOf(log, this.#periods, { cases, events }, reach, group.givenColumn),
      trend: cases.length ? trendOf(this.#periods, events, reach) : undefined,
      typicalCase: cases.length ? log.caseIds[typicalCaseOf(this.audit, group, reach.cases) ?? -1] : undefined,
    };
  }
}
