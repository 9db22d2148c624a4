import { range } from "../../core/arrays.ts";
import { NotFound } from "../../core/errors.ts";
import { shareInterval } from "../../core/interval.ts";
import { randomFor } from "../../core/random.ts";
import { quoted } from "../../core/words.ts";
import { casesById, stoppedSince } from "../../findings/earlier.ts";
import type { EarlierFinding, Finding, Findings } from "../../findings/finding.ts";
import { breachEvent, type Group } from "../../findings/group.ts";
import type { Listing } from "../../findings/listing.ts";
import type { ReportOptions } from "../../findings/report/contents.ts";
import { findingsHtml } from "../../findings/report/html-report.ts";
import { findingsWorkbook } from "../../findings/report/workbook.ts";
import type { Standing } from "../../findings/standing.ts";
import { remarksOn, sizeInWords, testedInWords } from "../../findings/words.ts";
import { Status } from "../../labels/labels.ts";
import type { EventLog } from "../../log/log.ts";
import type { AnalysisChoices } from "../import/stored-choices.ts";
import { caseTest, isFiltered, partyColumns, suggestedValues } from "./case-filter.ts";
import type * as Schema from "./finding-schemas.ts";
import { PAGE_ROWS } from "./page-rows.ts";
import { partyCases } from "./party-cases.ts";

/** What a log showed, to compare the next one with. */
export type Snapshot = readonly EarlierFinding[];

export interface ViewInput extends Pick<Standing, "status" | "conclusions"> {
  readonly earlier?: Snapshot;
  readonly controls: { readonly groups: readonly Group[] };
  readonly postponed: readonly string[];
  readonly options: AnalysisChoices;
}

export function snapshotOf({ caseIds }: EventLog, { id, title, cases }: Group, isListed: boolean): EarlierFinding {
  return { id, title, cases: cases.map((one) => caseIds[one]), isListed };
}

/** The findings of a review at one moment, in the forms that the pages ask for. */
export class FindingViews {
  readonly #log: EventLog;
  readonly #listing: Listing;
  readonly #input: ViewInput;
  readonly #standing: Standing;
  readonly #list: ReturnType<Listing["list"]>;

  constructor(listing: Listing, input: ViewInput) {
    this.#log = listing.audit.log;
    this.#listing = listing;
    this.#input = input;
    const { earlier } = input;
    this.#standing = { ...input, earlier: earlier && casesById(earlier) };
    const list = listing.list(input.controls.groups, this.#standing);
    this.#list = { ...list, stopped: earlier && stoppedSince(earlier, listing.audit, [...list.groups.values()]) };
  }

  list(filter: Schema.Filter): Schema.FindingList {
    const { findings, groups, notices, stopped = [] } = this.#list;
    const shown = findings
      .map((finding) => ({ finding, cases: this.#passing(groups.get(finding.id) as Group, filter) }))
      .filter(({ cases }) => cases.length || !isFiltered(filter));
    const standing = shown.filter(({ finding }) => finding.conclusion?.decision !== "accepted");
    const columns = partyColumns(this.#log, this.#input.options);
    const cases = new Set(standing.flatMap((one) => one.cases));
    return {
      findings: shown.map((one) => this.#summaryOf(one.finding, one.cases)),
      stopped: isFiltered(filter) ? [] : [...stopped],
      tested: testedInWords({ ...this.#list, stopped: [] }),
      cases: cases.size,
      money: this.#listing.moneyIn(cases),
      notices,
      columns,
      ...suggestedValues(this.#log, { ...filter, column: filter.column ?? columns[0] }),
      hasControls: this.#input.controls.groups.length > 0,
    };
  }

  detail({ id, offset, ...filter }: Schema.FindingRequest): Omit<Schema.FindingDetail, "history"> {
    const { finding, group } = this.#found(id);
    const { typicalCase, alsoBreaks, trend, concentrations, change, conclusion } = finding;
    const newCases = new Set(change?.newCases);
    const isNew = (member: number): number => Number(newCases.has(this.#log.caseIds[group.cases[member]]));
    const passing = this.#members(group, filter);
    const members = passing.toSorted((a, b) => isNew(b) - isNew(a));
    const personColumn = this.#log.layout.resourceColumn;
    const next = this.#nextOpen(id, filter);
    return {
      ...this.#summaryOf(
        finding,
        passing.map((member) => group.cases[member]),
      ),
      ...{ typicalCase, alsoBreaks, trend, personColumn, conclusion },
      next: next && { id: next.id, title: next.title },
      parties: concentrations.flatMap(({ of, column = personColumn, value }) =>
        of !== "period" && column ? { column, value } : [],
      ),
      sample: this.draw({ id }).sample,
      rows: members.slice(offset, offset + PAGE_ROWS).map((member) => ({
        ...this.#listing.caseOf(group, member, this.#input.status),
        isNew: !!isNew(member),
      })),
    };
  }

  /** The first open case in a random order. Only the answers before it are a fair sample, since others were chosen. */
  draw({ id }: { id: string }): Omit<Schema.Drawn, "dossier"> & { case?: string } {
    const { group } = this.#found(id);
    const { status, postponed } = this.#input;
    let [deviant, normal] = [0, 0];
    let next: ReturnType<Listing["caseOf"]> | undefined;
    for (const member of randomFor(id).shuffle(range(group.cases.length))) {
      const one = group.cases[member];
      if (status[one] === Status.deviant) deviant++;
      else if (status[one] === Status.normal) normal++;
      else if (!postponed.includes(this.#log.caseIds[one])) next = this.#listing.caseOf(group, member, status);
      if (next) break;
    }
    const confirmed = deviant + normal ? shareInterval(deviant, deviant + normal) : undefined;
    const sample = { deviant, normal, confirmed };
    return {
      id,
      title: group.title,
      cases: group.cases.length,
      sample,
      case: next?.case,
      text: next?.text,
      events: next?.events,
      relatedCases: next?.relatedCases,
    };
  }

  party(request: Schema.PartyRequest): Schema.PartyCases {
    return partyCases(this.#listing, [...this.#list.groups.values()], this.#input.status, request);
  }

  async report({ format, ...options }: ReportOptions & { format: "html" | "xlsx" }): Promise<Uint8Array> {
    const { groups, ...list } = this.#list;
    const findings: Findings["findings"] = list.findings.map((finding) => {
      const group = groups.get(finding.id) as Group;
      return { ...finding, evidence: group.cases.map((_, at) => this.#listing.caseOf(group, at, this.#input.status)) };
    });
    if (format === "xlsx") return findingsWorkbook(this.#log, { ...list, findings }, options);
    return new TextEncoder().encode(findingsHtml(this.#log, { ...list, findings }, options));
  }

  snapshot(_: object): Snapshot {
    return this.#listing.audit.discovered.map((group) => snapshotOf(this.#log, group, this.#list.groups.has(group.id)));
  }

  /** Answers can push a finding off the list while it is open. */
  #found(id: string): { finding: Finding; group: Group } {
    const { discovered } = this.#listing.audit;
    const list = this.#list.groups.has(id)
      ? this.#list
      : this.#listing.list(
          discovered.filter((group) => group.id === id),
          { ...this.#standing, count: 0 },
        );
    const [finding, group] = [list.findings.find((one) => one.id === id), list.groups.get(id)];
    if (finding && group) return { finding, group };
    throw new NotFound("unknown-finding", `This log has no finding ${quoted(id)}.`, { id });
  }

  /** The finding without a conclusion that follows this one in the filtered list or, if this is none, the first. */
  #nextOpen(id: string, filter: Schema.Filter): Finding | undefined {
    const { findings, groups } = this.#list;
    const isOpen = (finding: Finding): boolean =>
      !finding.conclusion && this.#members(groups.get(finding.id) as Group, filter).length > 0;
    return findings.slice(findings.findIndex((finding) => finding.id === id && isOpen(finding)) + 1).find(isOpen);
  }

  /** The places among a group's cases of those that pass. */
  #members(group: Group, filter: Schema.Filter): number[] {
    const passes = caseTest(this.#log, filter);
    return [...group.cases.keys()].filter((at) => passes(group.cases[at], breachEvent(this.#log, group, at)));
  }

  #passing(group: Group, filter: Schema.Filter): number[] {
    return this.#members(group, filter).map((member) => group.cases[member]);
  }

  #summaryOf(finding: Finding, passing: readonly number[]): Schema.FindingSummary {
    const { id, title, source, kind, habit, rule, problem, answers, cases, conclusion, change } = finding;
    return {
      ...{ id, title, source, kind, habit, rule, problem, answers },
      size: sizeInWords(finding),
      // The pages show the answers and the conclusion in places of their own.
      remarks: remarksOn({
        ...finding,
        answers: { deviant: 0, normal: 0 },
        conclusion: undefined,
        change: conclusion?.decision === "accepted" ? undefined : change,
      }),
      cases: cases.length,
      matching: passing.length,
      money: this.#listing.moneyIn(passing),
      mostly: finding.concentrations.map(({ value }) => value),
      periods: finding.trend?.periods.map((period) => period.cases) ?? [],
      decision: conclusion?.decision,
      change: change?.status,
      newCases: change?.newCases.length,
    };
  }
}
