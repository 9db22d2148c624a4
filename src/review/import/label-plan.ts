import { InputError } from "../../core/errors.ts";
import { type Message, message } from "../../core/messages.ts";
import { counted, listed, quoted, thousands } from "../../core/words.ts";
import { asksForCharset } from "../../ingest/io/charset-fault.ts";
import { readLabels } from "../../labels/label-file.ts";
import { type CaseLabel, idInLog, idShapeTest, matchLabels } from "../../labels/labels.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { LEAST_LABELS } from "../../training/cases/training-set.ts";
import type { Entry } from "../schemas.ts";
import type { DecisionLog } from "../store/decision-log.ts";
import type { StoredFiles } from "../store/files.ts";
import type { Findings, LabelsFile } from "./import-schemas.ts";
import { tally } from "./log-plan.ts";

/** Labels, and what the history calls their source. */
export interface LabelSource {
  readonly from: string;
  readonly labels: readonly CaseLabel[];
}

type Draft = Pick<Entry, "case" | "action" | "note" | "decidedEvent" | "picked">;

export interface LabelPlan extends Findings {
  readonly drafts: readonly Draft[];
  readonly deviant: number;
  readonly normal: number;
}

/** `logCharset` is tried only if the file does not read without it. */
export async function labelsInUpload(files: StoredFiles, file: LabelsFile, logCharset?: string): Promise<LabelSource> {
  const { name, charset, sheet } = file;
  const path = await files.checkedPath(file);
  const labels = await readLabels(path, { name, charset, sheet }).catch((error) => {
    if (charset || !logCharset || !(error instanceof InputError && asksForCharset(error))) throw error;
    return readLabels(path, { name, charset: logCharset, sheet });
  });
  return { from: name, labels: neededLabels(name, labels) };
}

export function neededLabels(name: string, labels: CaseLabel[]): CaseLabel[] {
  if (labels.some(({ label }) => label !== "unlabelled")) return labels;
  throw new InputError(
    "no-labels",
    `${name} holds no labels. Put one id on each line, or use the columns case,label.`,
    { file: name },
  );
}

/** The entries for the labels that differ from earlier imports. Those without a case are kept for a later log. */
export function planLabels(decisionLog: DecisionLog, log: EventLog, sources: readonly LabelSource[]): LabelPlan {
  const [places, looksLikeId] = [casePlaces(log), idShapeTest(log)];
  const given = new Map<string, Draft>();
  const notices: Message[] = [];
  const headings: string[] = [];
  for (const { from, labels } of sources) {
    notices.push(...matchLabels(log, labels).notices);
    for (const { case: written, label, decidedEvent, picked } of labels) {
      const id = idInLog(log, written);
      if (label === "unlabelled") continue;
      if (!places.has(id) && !/\d/.test(id) && !looksLikeId(id)) headings.push(id);
      else if ((given.get(id)?.action ?? label) === label)
        given.set(id, { case: id, action: label, note: from, decidedEvent, picked });
      else
        throw new InputError(
          "conflicting-labels",
          `Case ${quoted(id)} is ${label} in ${from}, but not in ${given.get(id)?.note}.`,
          { case: id },
        );
    }
  }
  const importedAs = (id: string): string | undefined =>
    decisionLog
      .historyOf(id)
      .findLast((entry) => entry.source === "import" && entry.action !== "undo" && !decisionLog.isUndone(entry))
      ?.action;
  const drafts = [...given.values()].filter((draft) => importedAs(draft.case) !== draft.action);
  const differing = drafts.filter((draft) => decisionLog.standingOf(draft.case).label !== draft.action);
  const conflicts = differing.filter((draft) => isAnswered(decisionLog, draft.case));
  const taken = differing.filter((draft) => !isAnswered(decisionLog, draft.case));
  const changed = taken.filter((draft) => decisionLog.standingOf(draft.case).label);
  const fresh = taken.filter((draft) => !decisionLog.standingOf(draft.case).label);
  const idsOf = (some: readonly Draft[], action?: string): string[] =>
    some.filter((draft) => !action || draft.action === action).map((draft) => draft.case);
  const [deviants, normals] = [idsOf(fresh, "deviant"), idsOf(fresh, "normal")];
  const unknown = headings.filter((heading) => !/fraud|devia|anomal/i.test(heading));
  const warnings = [
    conflicts.length &&
      message(
        "labels-against-answers",
        `A reviewer has answered otherwise on ${counted(conflicts.length, "case")}: ${listed(idsOf(conflicts))}. The answers stay.`,
        { cases: idsOf(conflicts) },
      ),
    changed.length &&
      message(
        "labels-reversed",
        `This reverses an earlier import on ${counted(changed.length, "case")}: ${listed(idsOf(changed))}.`,
        { cases: idsOf(changed) },
      ),
    drafts.length &&
      unknown.length &&
      message("headings-left-out", `Left out ${listed(unknown)}. If that is a heading, check that it means deviant.`, {
        headings: unknown,
      }),
  ];
  const text = tally({
    "deviant added": deviants.length,
    "normal added": normals.length,
    changed: changed.length,
    "against a reviewer's answer": conflicts.length,
    "known already": given.size - differing.length,
  });
  const changes = [{ topic: "Labels", text }];
  if (deviants.length) changes.push({ topic: "New deviants", text: listed(deviants, 20) });
  const deviant = idsOf([...given.values()], "deviant").length;
  return {
    ...{ drafts, deviant, normal: given.size - deviant },
    ...{ changes, notices, warnings: warnings.filter((warning) => warning !== 0) },
  };
}

function isAnswered(decisionLog: DecisionLog, id: string): boolean {
  return (decisionLog.standingOf(id).decision?.source ?? "import") !== "import";
}

/** What becomes of the model, and of the labels so far, once `next` is the log and the drafts are entries. */
export function modelChanges(
  decisionLog: DecisionLog,
  current: EventLog | undefined,
  next: EventLog,
  drafts: readonly Draft[],
): Findings {
  const before = new Map<string, string>(decisionLog.labels().map(({ case: id, label }) => [id, label]));
  const after = new Map(before);
  for (const draft of drafts) if (!isAnswered(decisionLog, draft.case)) after.set(draft.case, draft.action);
  const has = (log: EventLog | undefined, id: string): boolean => log !== undefined && casePlaces(log).has(id);
  const deviantsIn = (log: EventLog | undefined, labels: typeof before): number =>
    [...labels].filter(([id, label]) => label === "deviant" && has(log, id)).length;
  const [hadModel, deviants] = [deviantsIn(current, before) >= LEAST_LABELS, deviantsIn(next, after)];
  const lack = `learning takes ${LEAST_LABELS} cases labelled deviant, and the log will have ${thousands(deviants)}`;
  const leftBehind = [...before.keys()].filter((id) => has(current, id) && !has(next, id)).length;
  const notices = leftBehind
    ? [
        message(
          "labels-without-cases",
          `Kept and exported, but no longer trained on: ${counted(leftBehind, "label")}.`,
          { labels: leftBehind },
        ),
      ]
    : [];
  if (deviants < LEAST_LABELS)
    return {
      changes: [{ topic: "Model", text: `goes by what is unusual: ${lack}` }],
      warnings: hadModel
        ? [message("model-removed", `The model no longer learns from the labels: ${lack}.`, { deviants })]
        : [],
      notices,
    };
  const isSame = current === next && drafts.every((draft) => before.get(draft.case) === after.get(draft.case));
  return { changes: [{ topic: "Model", text: isSame ? "stays" : hadModel ? "trained again" : "trained" }], notices };
}
