import type { WithNotices } from "../core/messages.ts";
import type { Gap } from "../normality/evidence.ts";

/** A habit of the log, or a control, with the cases that break it. */
export interface Finding {
  /** It follows from the kind of habit and the names in it, or from a control's name, so it is the same next month. */
  readonly id: string;
  readonly source: "discovered" | "control";
  /** Such as "missing step" or "duties". */
  readonly kind: string;
  readonly title: string;
  /** What is expected, and how widely that is kept. */
  readonly habit: string;
  /** How many cases it applies to. */
  readonly population: number;
  /** The ids of the cases that break it, in the order of the log. A control that is kept has none. */
  readonly cases: readonly string[];
  /** As a control, this rule selects the same cases. */
  readonly rule: string;
  /** Why a control could not be tested. */
  readonly problem?: string;
  /** Other habits that much the same cases break, and so have the same cause. */
  readonly alsoBreaks: readonly { readonly id: string; readonly title: string }[];
  readonly money?: Money;
  readonly concentrations: readonly Concentration[];
  readonly trend?: Trend;
  /** A case that keeps the habit, to compare with. */
  readonly typicalCase?: string;
  readonly answers: Answers;
  readonly conclusion?: Conclusion;
  /** Present if there is a date or an earlier list to compare with. */
  readonly change?: Change;
}

/** One case of a finding, and what shows it. */
export interface FindingCase {
  readonly case: string;
  readonly text: string;
  /** Positions in the case, from 1. */
  readonly events: readonly number[];
  readonly gap?: Gap;
  readonly relatedCases: readonly string[];
  /** Of the event that breaks the habit. The time is in ISO 8601, on the log's clock. */
  readonly time: string | null;
  readonly person?: string;
  readonly amount?: number;
  readonly label?: "deviant" | "normal";
}

/** The sum of each case's largest amount. It is the money in those cases, and not a loss. */
export interface Money {
  readonly column: string;
  readonly total: number;
  /** How many of the cases give no amount. */
  readonly lacking: number;
}

/** A person, a value of a case attribute or a period that has far more of the cases than its share. */
export interface Concentration {
  readonly of: "person" | "attribute" | "period";
  readonly column?: string;
  readonly value: string;
  readonly cases: number;
  /** Its share of all cases that reach the same step. */
  readonly usualShare: number;
  readonly text: string;
}

export interface Trend {
  readonly unit: "day" | "week" | "month" | "quarter" | "year";
  /** The first day of each, the cases that broke the habit in it, and all that reached the same step in it. */
  readonly periods: readonly { readonly start: string; readonly cases: number; readonly of: number }[];
  readonly direction: "rising" | "falling" | "steady";
}

/** The labels among the cases and, if there are any, the share that is deviant with its 95% interval. */
export interface Answers {
  readonly deviant: number;
  readonly normal: number;
  readonly confirmed?: { readonly share: number; readonly low: number; readonly high: number };
}

/** A reviewer confirms that a finding is a fault, or accepts it as harmless. */
export interface Conclusion {
  /** The finding's id. */
  readonly id: string;
  readonly decision: "confirmed" | "accepted";
  readonly note: string;
  readonly author: string;
  /** In ISO 8601. */
  readonly time: string;
}

export interface Change {
  readonly status: "new" | "continuing" | "stopped" | "accepted";
  /** The cases since the date, or since the earlier list, that nobody has labelled normal. */
  readonly newCases: readonly string[];
}

/** A finding of an earlier log, to compare with. Those of an earlier result will do. */
export interface EarlierFinding extends Pick<Finding, "id" | "title" | "cases"> {
  /** `false` for one that was too weak to be listed, so that its end is not told either. */
  readonly isListed?: boolean;
}

/** What was tested of one kind of habit. */
export interface Tested {
  readonly kind: string;
  readonly habits: number;
  /** How many of them no case breaks, and the one of those that applies to most cases. */
  readonly kept: number;
  readonly example?: string;
}

export interface AuditScope {
  readonly log: string;
  readonly cases: number;
  readonly events: number;
  readonly first: string | null;
  readonly last: string | null;
  readonly since?: string;
  /** How many bad rows of the file were left out, if any. */
  readonly skippedRows?: number;
  /** These cases are not tested for the steps that they may still get, or may have had. */
  readonly running: number;
  readonly beganEarlier: number;
  /** The columns that no habit was looked for in. */
  readonly leftOut: readonly { readonly column: string; readonly reason: string }[];
}

export interface Findings<Each extends Finding = Finding & { readonly evidence: readonly FindingCase[] }>
  extends WithNotices {
  /** The best first. Every control is among them, and those that are kept come last. */
  readonly findings: readonly Each[];
  /** How many more exceptions were too weak, or came after `count`. */
  readonly unlisted: number;
  /** The findings of the earlier list that have no new case, and are no longer listed. */
  readonly stopped?: readonly { readonly id: string; readonly title: string; readonly cases: number }[];
  readonly tested: readonly Tested[];
  readonly scope: AuditScope;
}
