import { InputError } from "../core/errors.ts";
import { type Message, message, option, said } from "../core/messages.ts";
import { counted, folded, listed, quoted, wordsOf } from "../core/words.ts";
import { chosenAttribute } from "../log/column-names.ts";
import { casePlaces, codesInCase, type EventLog } from "../log/log.ts";
import { categoryOf } from "../log/values.ts";
import { idInLog, zerosHint } from "./label-ids.ts";

export { idInLog };

export type Label = "deviant" | "normal" | "unlabelled";

export interface CaseLabel {
  readonly case: string;
  readonly label: Label;
  /** The position, from 1, of the event that settled the outcome. Early models train on the events before it. */
  readonly decidedEvent?: number;
  /** Whether the case was chosen for review before its label was known. The other labels count as a random sample. */
  readonly picked?: boolean;
  /** Marks a case that is unlabelled because it still runs: its outcome is not hidden, but yet to come. */
  readonly open?: boolean;
  /** For a deviant: what went wrong, such as "duplicate payment". No model reads it; `evaluate` counts by it. */
  readonly kind?: string;
}

/** As a program may give it: with 1 or true for deviant, 0 or false for normal, or any spelling of a labels file. */
export interface GivenLabel extends Omit<CaseLabel, "case" | "label"> {
  readonly case: string | number;
  readonly label: string | number | boolean | null;
}

/** A bare id stands for a known deviant. */
export type LabelList = Iterable<string | GivenLabel>;

export const Status = { unlabelled: -1, normal: 0, deviant: 1 } as const;

/** Labels laid out by the cases of one log. */
export interface LogLabels {
  readonly status: Int8Array;
  /** 0 where none is given. */
  readonly decidedEvent: Int32Array;
  /** 1 where the label is marked as picked. */
  readonly picked: Uint8Array;
  /** 1 where an unlabelled case is marked as open. */
  readonly open: Uint8Array;
  readonly notices: readonly Message[];
  /** The exact name of the attribute that they were read from, if any. */
  readonly column?: string;
}

const SPELLINGS: Record<Label, string> = {
  deviant: `deviant deviation deviating fraud fraudulent anomaly anomalous abnormal violation violated
    positive yes y true 1`,
  normal: "normal regular ok legit legitimate nondeviant notdeviant nofraud notfraud negative no n false 0",
  unlabelled: "unlabelled unlabeled unknown na nan null none",
};
const LABEL_OF = new Map(
  Object.entries(SPELLINGS).flatMap(([label, words]) => words.split(/\s+/).map((word) => [word, label as Label])),
);

export const LABEL_REMEDY = "Write deviant or normal, or leave it empty.";

/** The label that `text` spells, if any. */
export function parseLabel(text: string, column = ""): Label | undefined {
  // A positive outcome is as often the good one.
  if (text.length === "positive".length && /^(positive|negative)$/i.test(text) && /outcome|result/i.test(column))
    return undefined;
  // The look-up spares a million plain labels the parsing.
  const plain = LABEL_OF.get(text);
  if (plain) return plain;
  if (/^[-?]?$/.test(text)) return "unlabelled";
  // Tools disagree on whether -1 is normal, unlabelled or an outlier.
  return /^-\d/.test(text) ? undefined : LABEL_OF.get(folded(categoryOf(text)));
}

/** Whether a column's name says that it holds labels. */
export function isLabelName(name: string): boolean {
  return /^(case)?(is)?(labels?|class|outcome|target|y|verdict|deviant|fraud|anomaly|groundtruth)$/.test(folded(name));
}

const NEGATED =
  /\b(not?|non|without|false) ?(an? )?(fraud|devia|anomal|violat|suspic|issue|problem|finding|positive|alarm)/;
const HARMLESS = /(?<!\b(not|non) )\b(normals?|regular|legit|legitimate|clean|cleared|ok|fine|compliant|genuine)\b/;

/** Whether a heading, such as "No fraud", says that the ids under it are not deviant. */
export function namesNormals(heading: string): boolean {
  if (heading.length > 200) return false;
  const words = wordsOf(heading).join(" ");
  // With a number, "OK-17" is an id. Only a year may follow a heading.
  return NEGATED.test(words) || (HARMLESS.test(words) && !/\d/.test(heading.replace(/ 20\d\d\b/, "")));
}

const SHAPED_IDS = 2000;

/** Tells whether a text has the pattern of letters, digits and marks that some id of the log has. */
export function idShapeTest({ caseIds }: EventLog): (text: string) => boolean {
  const shapeOf = (text: string): string => text.replace(/\d+/g, "9").replace(/\p{L}+/gu, "a");
  const every = Math.ceil(caseIds.length / SHAPED_IDS);
  const shapes = new Set(caseIds.filter((_, at) => at % every === 0).map(shapeOf));
  return (text) => shapes.has(shapeOf(text));
}

/** Checks labels from a program, and spells out the bare ids. */
export function caseLabels(labels: LabelList): CaseLabel[] {
  if (typeof labels === "string")
    throw new InputError("labels-not-a-list", "labels must be a list. To read a file, give it await readLabels(path).");
  const entries = Array.from(labels);
  // Read as ids, these would make the cases 0 and 1 deviant.
  if (entries.length > 2 && entries.every((entry) => typeof entry !== "object" && /^([01]|true|false)$/.test(entry)))
    throw new InputError(
      "labels-without-cases",
      "A list of 0 and 1 does not say which case each is for. Give each as { case, label }.",
    );
  return entries.map((entry): CaseLabel => {
    if (typeof entry !== "object") return { case: String(entry), label: "deviant" };
    const label = entry?.label === undefined ? undefined : parseLabel(String(entry.label).trim());
    if (label && label === entry.label && typeof entry.case === "string") return entry as CaseLabel;
    if (label && entry.case !== undefined) return { ...entry, case: String(entry.case), label };
    throw new InputError(
      "not-a-label",
      `${quoted(JSON.stringify(entry))} is not an id or a { case, label }. ${LABEL_REMEDY}`,
      { value: JSON.stringify(entry) },
    );
  });
}

export function labelsOf(
  log: EventLog,
  { labels = [], labelColumn }: { labels?: LabelList; labelColumn?: string },
): LogLabels {
  return labelColumn === undefined ? matchLabels(log, labels) : labelsInColumn(log, labelColumn);
}

export function matchLabels(log: EventLog, labels: LabelList): LogLabels {
  const { caseIds } = log;
  const status = new Int8Array(caseIds.length).fill(Status.unlabelled);
  const decidedEvent = new Int32Array(caseIds.length);
  const picked = new Uint8Array(caseIds.length);
  const open = new Uint8Array(caseIds.length);
  const unmatched = new Set<string>();
  let matched = 0;
  for (const given of caseLabels(labels)) {
    // Labels for all cases mostly come in the order of the log, and then need no index.
    const caseIndex = caseIds[matched] === given.case ? matched : casePlaces(log).get(idInLog(log, given.case));
    if (caseIndex === undefined) unmatched.add(given.case);
    else matched++;
    if (caseIndex === undefined) continue;
    if (given.label === "unlabelled") {
      if (given.open && status[caseIndex] === Status.unlabelled) open[caseIndex] = 1;
      continue;
    }
    open[caseIndex] = 0;
    record(status, caseIndex, given.label, given.case);
    if (given.picked) picked[caseIndex] = 1;
    decidedEvent[caseIndex] = Math.min(decidedEvent[caseIndex] || Infinity, given.decidedEvent || Infinity);
  }
  if (!unmatched.size) return { status, decidedEvent, picked, open, notices: [] };
  const ids = [...unmatched];
  const problem = `${log.name} has no case for ${counted(ids.length, "labelled id")}: ${listed(ids)}.`;
  const remedy = zerosHint(ids, log) ?? `Its ids look like ${quoted(log.caseIds[0] ?? "")}.`;
  if (!matched)
    throw new InputError(
      "no-label-matches",
      `${problem} ${remedy} Check the labels, and which column of the log holds the case.`,
      { file: log.name, ids: ids.slice(0, 20), count: ids.length },
    );
  return {
    status,
    decidedEvent,
    picked,
    open,
    notices: [message("unmatched-labels", `${problem} ${remedy}`, { ids: ids.slice(0, 20), count: ids.length })],
  };
}

/** Reads labels from an attribute of the log. */
export function labelsInColumn(log: EventLog, wanted: string): LogLabels {
  const attribute = chosenAttribute(log, wanted, "labelColumn");
  const { name, texts } = attribute;
  const labels = texts.map((text) => {
    const label = parseLabel(text, name);
    if (label) return label;
    const remedy = said`Make labels by a rule first, such as ${option("deviantIf", `'${name}' = VALUE`)}.`;
    throw new InputError(
      "not-a-label",
      said`${log.name}: ${quoted(text)} in ${quoted(name)} is not deviant or normal. ${remedy}`,
      { file: log.name, column: name, value: text },
    );
  });
  const status = new Int8Array(log.caseIds.length).fill(Status.unlabelled);
  for (const [caseIndex, id] of log.caseIds.entries()) {
    for (const code of codesInCase(log, attribute, caseIndex)) {
      if (labels[code] !== "unlabelled") record(status, caseIndex, labels[code], id);
    }
  }
  return {
    status,
    decidedEvent: new Int32Array(status.length),
    picked: new Uint8Array(status.length),
    open: new Uint8Array(status.length),
    notices: [],
    column: name,
  };
}

function record(status: Int8Array, caseIndex: number, label: Label, id: string): void {
  if (status[caseIndex] !== Status.unlabelled && status[caseIndex] !== Status[label]) {
    throw new InputError(
      "conflicting-labels",
      `Case ${quoted(id)} is labelled both deviant and normal. Keep one of the two.`,
      { case: id },
    );
  }
  status[caseIndex] = Status[label];
}

export function countOf(status: Int8Array, wanted: number): number {
  let count = 0;
  for (let caseIndex = 0; caseIndex < status.length; caseIndex++) if (status[caseIndex] === wanted) count++;
  return count;
}
