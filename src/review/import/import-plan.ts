import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.ts";
import { type Message, message, withNotices, worded } from "../../core/messages.ts";
import type { Reporter } from "../../core/reporter.ts";
import { mergeLogs } from "../../ingest/merge/merge-logs.ts";
import { pastedIds } from "../../labels/pasted-ids.ts";
import type { EventLog } from "../../log/log.ts";
import { noLog } from "../refusals.ts";
import type { DecisionLog } from "../store/decision-log.ts";
import type { StoredFiles } from "../store/files.ts";
import type { ReviewStore } from "../store/store.ts";
import type { Edition, Findings, ImportRequest, LogFile, LogImport, Plan } from "./import-schemas.ts";
import { type LabelPlan, type LabelSource, labelsInUpload, modelChanges, planLabels } from "./label-plan.ts";
import { logChanges, overlapFindings } from "./log-plan.ts";
import type { LogReader } from "./log-reader.ts";
import { partName, readingOf } from "./part-files.ts";
import { changedRoles, checkChoices } from "./stored-choices.ts";

/** A program may also give labels that it has read itself. */
export type Importing = ImportRequest & { readonly listed?: LabelSource };

interface Context {
  readonly store: ReviewStore;
  readonly decisionLog: DecisionLog;
  readonly files: StoredFiles;
  readonly reader: LogReader;
  readonly current?: EventLog;
  readonly reporter?: Reporter;
}

/** A plan, with all that it takes to apply it. */
export interface Prepared {
  readonly plan: Plan;
  readonly codedWarnings: readonly Message[];
  readonly name: string;
  /** The log afterwards. */
  readonly log: EventLog;
  /** Left out when the log stays as it is. */
  readonly edition?: Omit<Edition, "id" | "at" | "reviewer">;
  readonly drafts: LabelPlan["drafts"];
}

interface LogPlan extends Pick<Prepared, "log" | "edition"> {
  readonly findings: readonly Findings[];
  readonly sources: readonly LabelSource[];
}

/** Works out what an import would add, change and remove. The preview, the command line and the commit all use this. */
export async function prepareImport(context: Context, request: Importing): Promise<Prepared> {
  const { store, decisionLog, files, current } = context;
  const ofLog = request.log && (await planLog(context, request.log));
  const log = ofLog?.log ?? current;
  if (!log) throw noLog();
  const sources = [...(ofLog?.sources ?? []), ...(request.listed ? [request.listed] : [])];
  if (request.labels) sources.push(await labelsInUpload(files, request.labels, store.choices.charset));
  const pasted = request.text === undefined ? undefined : pastedIds(log, request.text);
  if (pasted) sources.push({ from: "pasted ids", labels: pasted.ids.map((id) => ({ case: id, label: "deviant" })) });
  if (!ofLog && !sources.length)
    throw new InputError("nothing-to-import", "There is nothing to import. Give a log, labels or a text.");

  // Nothing waits from here on, so the plan holds for the review as it is when this returns.
  const { drafts, deviant, normal, ...ofLabels } = planLabels(decisionLog, log, sources);
  const findings: Findings[] = [
    ...(ofLog?.findings ?? []),
    { warnings: pasted?.doubts.map((doubt) => message("doubtful-ids", doubt)) },
    ofLabels,
    modelChanges(decisionLog, current, log, drafts),
  ];
  const codedWarnings = findings.flatMap(({ warnings = [] }) => warnings);
  const { notices, codedNotices } = withNotices(findings.flatMap((finding) => finding.notices ?? []));
  const told = {
    changes: findings.flatMap(({ changes = [] }) => changes),
    warnings: codedWarnings.map((warning) => worded(warning)),
    notices: [...notices],
    codedNotices,
  };
  const edition = ofLog?.edition;
  // An answer to a case that the import does not touch leaves the preview true.
  const basis = createHash("sha256")
    .update(JSON.stringify([store.editions.length, edition, drafts, told.changes, told.warnings]))
    .digest("hex");
  const names = [edition && partName(edition), ...sources.map(({ from }) => from)].filter(Boolean);
  const plan = { ...told, deviant, normal, basis, isEmpty: !edition && !drafts.length };
  return { plan, codedWarnings, name: [...new Set(names)].join(" and "), log, edition, drafts };
}

function tableChanges(before: LogFile | undefined, { tables = [] }: LogFile): Findings {
  const dropped = before?.tables?.filter(({ sha256 }) => !tables.some((table) => table.sha256 === sha256)) ?? [];
  const text = Object.entries({ joined: tables, "no longer joined": dropped })
    .flatMap(([what, files]) => (files.length ? `${files.map(({ name }) => name).join(", ")} ${what}` : []))
    .join("; ");
  return text ? { changes: [{ topic: "Tables", text }] } : {};
}

async function planLog({ store, reader, current, reporter }: Context, file: LogImport): Promise<LogPlan> {
  const before = store.partsOf();
  const { log: fresh, labels } = await reader.read(file, reporter);
  checkChoices(fresh, changedRoles(store.choices, file.choices));
  const sources = labels.length ? [{ from: file.name, labels }] : [];
  const mode = current ? file.mode : "replace";
  const known = before.findLast(({ sha256 }) => sha256 === file.sha256);
  const part = { ...file, mode, id: store.editions.length + 1, parts: [] };
  // A file that is in the log already is read again in its place, so that adding never drops the others.
  const parts =
    mode === "replace" ? [part] : known ? before.map((old) => (old === known ? part : old)) : [...before, part];
  const others = (mode === "replace" ? before : parts).filter((other) => other !== known && other !== part);
  const beside = others.map(partName).join(", ");
  const told = (text: string): Findings => ({ changes: [{ topic: "Log", text: `${partName(file)} ${text}` }] });
  const isAsBefore = known?.parts && parts.length === before.length && readingOf(known) === readingOf(file);
  if (current && isAsBefore) return { log: current, findings: [told("is in the log already")], sources };

  const isAdded = current !== undefined && mode === "extend" && !known;
  const log = isAdded ? mergeLogs(current, fresh) : ((await reader.merged(parts, reporter)) ?? fresh);
  const what = !beside
    ? known
      ? "is read again"
      : "is the first file"
    : mode === "replace"
      ? `replaces ${beside}`
      : `is ${known ? "read again, beside" : "added to"} ${beside}`;
  return {
    log,
    edition: { ...file, mode, parts: parts.map(({ id }) => id) },
    findings: [
      told(what),
      tableChanges(known, file),
      current && !known ? overlapFindings(current, fresh, isAdded) : {},
      logChanges(current, log),
    ],
    sources,
  };
}
