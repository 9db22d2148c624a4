import { range } from "../../core/arrays.ts";
import { NotFound } from "../../core/errors.ts";
import { shareInterval } from "../../core/interval.ts";
import { randomFor } from "../../core/random.ts";
import { quoted } from "../../core/words.ts";
import type { Finding, Findings } from "../../findings/finding.ts";
import { breachEvent, type Group } from "../../findings/group.ts";
import type { Listing } from "../../findings/listing.ts";
import type { ReportOptions } from "../../findings/report/contents.ts";
import { findingsHtml } from "../../findings/report/html-report.ts";
import { findingsWorkbook } from "../../findings/report/workbook.ts";
import type { Standing } from "../../findings/standing.ts";
import { remarksOn, sizeInWords, testedInWords } from "../../findings/words.ts";
import { Status } from "../../labels/labels.ts";
import type { EventLog } from "../../log/log.ts";
import { caseTest, partyColumns, suggestedValues } from "./case-filter.ts";
import type * as Schema from "./finding-schemas.ts";
import { PAGE_ROWS } from "./page-rows.ts";

/** What a log showed, to compare the next one with. */
export type Snapshot = readonly (Pick<Finding, "id" | "title" | "cases"> & { readonly isListed: boolean })[];

export interface ViewInput extends Pick<Standing, "status" | "conclusions"> {
  readonly controls: { readonly groups: readonly Group[] };
  readonly postponed: readonly string[];
  readonly earlier?: Snapshot;
}

/** The findings of a review at one moment, in the forms that the pages ask for. */
export class FindingViews {
  readonly #log: EventLog;
  readonly #listing: Listing;
  readonly #input: ViewInput;
  readonly #list: ReturnType<Listing["list"]>;
  readonly #standing: Standing;

  constructor(listing: Listing, input: ViewInput) {
    const earlier = input.earlier && new Map(input.earlier.map(({ id, cases }) => [id, new Set(cases)]));
    this.#log = listing.audit.log;
    this.#listing = listing;
    this.#input = input;
    this.#standing = { status: input.status, conclusions: input.conclusions, earlier };
    this.#list = listing.list(input.controls.groups, this.#standing);
  }

  list(filter: Schema.Filter): Schema.FindingList {
    const isFiltered = !!(filter.value || filter.from || filter.to);
    const { findings, groups, notices } = this.#list;
    const listed = new Set(findings.flatMap((finding) => [finding, ...finding.alsoBreaks].map(({ id }) => id)));
    // One that has only dropped off the list has not stopped.
    const goesOn = (id: string): boolean =>
      this.#listing.audit.discovered.some(
        (group) =>
          [group, ...group.alsoBreaks].some((one) => one.id === id) &&
          group.cases.some((one) => !this.#standing.earlier?.get(id)?.has(this.#log.caseIds[one])),
      );
    return {
      findings: findings
        .map((finding) => summaryOf(finding, this.#members(groups.get(finding.id) as Group, filter).length))
        .filter(({ matching }) => matching || !isFiltered),
      stopped: (this.#input.earlier ?? [])
        .filter(({ id, isListed, cases }) => !isFiltered && isListed && cases.length && !listed.has(id) && !goesOn(id))
        .map(({ id, title, cases }) => ({ id, title, cases: cases.length })),
      tested: testedInWords(this.#list),
      notices,
      columns: partyColumns(this.#log),
      values: suggestedValues(this.#log, filter),
      hasControls: this.#input.controls.groups.length > 0,
    };
  }

  detail({ id, offset, ...filter }: Schema.FindingRequest): Schema.FindingDetail {
    const { finding, group } = this.#found(id);
    const { typicalCase, alsoBreaks, trend, concentrations, change } = finding;
    const [members, newCases] = [this.#members(group, filter), new Set(change?.newCases)];
    const personColumn = this.#log.layout.resourceColumn;
    return {
      ...summaryOf(finding, members.length),
      ...{ typicalCase, alsoBreaks, trend, personColumn },
      parties: concentrations.flatMap(({ of, column = personColumn, value }) =>
        of !== "period" && column ? { column, value } : [],
      ),
      sample: this.draw({ id }).sample,
      rows: members.slice(offset, offset + PAGE_ROWS).map((member) => {
        const row = this.#listing.caseOf(group, member, this.#input.status);
        return { ...row, isNew: newCases.has(row.case) };
      }),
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
    return { id, title: group.title, sample, case: next?.case, text: next?.text, relatedCases: next?.relatedCases };
  }

  /** All cases of a person or a party, and first those that are in a finding. */
  party({ offset, ...filter }: Schema.PartyRequest): Schema.PartyCases {
    const passes = caseTest(this.#log, filter);
    const groups = [...this.#list.groups.values()];
    const inFinding = new Set(groups.flatMap(({ cases }) => cases));
    const cases = [...this.#log.caseIds.keys()]
      .filter((one) => passes(one))
      .sort((a, b) => Number(inFinding.has(b)) - Number(inFinding.has(a)));
    const { status } = this.#input;
    return {
      total: cases.length,
      rows: cases.slice(offset, offset + PAGE_ROWS).map((one) => ({
        case: this.#log.caseIds[one],
        label: status[one] === Status.unlabelled ? undefined : status[one] ? "deviant" : "normal",
        findings: groups.filter((group) => group.cases.includes(one)).map(({ id, title }) => ({ id, title })),
      })),
    };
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
    return [...this.#input.controls.groups, ...this.#listing.audit.discovered].flatMap((group) => {
      const cases = group.cases.map((one) => this.#log.caseIds[one]);
      const isListed = group.source === "discovered" && this.#list.groups.has(group.id);
      return [{ id: group.id, title: group.title, cases, isListed }];
    });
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

  #members(group: Group, filter: Schema.Filter): number[] {
    const passes = caseTest(this.#log, filter);
    return [...group.cases.keys()].filter((at) => passes(group.cases[at], breachEvent(this.#log, group, at)));
  }
}

function summaryOf(finding: Finding, matching: number): Schema.FindingSummary {
  const { id, title, source, kind, habit, rule, money, answers, cases, conclusion, change } = finding;
  return {
    ...{ id, title, source, kind, habit, rule, money, answers, matching },
    size: sizeInWords(finding),
    remarks: remarksOn(finding),
    cases: cases.length,
    decision: conclusion?.decision,
    change: change?.status,
  };
}
