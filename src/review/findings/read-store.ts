import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileError, InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { controlId } from "../../findings/control-groups.ts";
import type { FindingsOptions } from "../../findings/findings.ts";
import { statOf } from "../../ingest/input-files.ts";
import { STANDARD_INPUT } from "../../ingest/io/byte-source.ts";
import { caseLabels } from "../../labels/labels.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { type Control, controlLine, parseControls } from "../../rules/controls/controls.ts";
import { LogReader, withLabelsApart } from "../import/log-reader.ts";
import { choicesFitting } from "../import/stored-choices.ts";
import { DecisionLog } from "../store/decision-log.ts";
import { hashOf, StoredFiles } from "../store/files.ts";
import { ReviewStore, STORE_FILE } from "../store/store.ts";
import { earlierFindings, partsBefore } from "./earlier-findings.ts";
import { findingJobs } from "./finding-jobs.ts";

const FILES = [STORE_FILE, `${STORE_FILE}-wal`];

/** The arguments of `findings`. */
export type Input = [EventLog, FindingsOptions];

export function checkStore(folder: string): void {
  if (!existsSync(join(folder, STORE_FILE)))
    throw new InputError("no-store", said`${folder} holds no review. Give ${option("store")} a review's folder.`, {
      path: folder,
    });
}

/** Adds what a review knows to the log read from `paths` and its options. A running app locks its store, so a copy is read. */
export async function withStore(
  folder: string,
  paths: readonly string[],
  log: EventLog,
  given: FindingsOptions,
): Promise<Input> {
  const copy = mkdtempSync(join(tmpdir(), "offpath-store-"));
  let store: ReviewStore | undefined;
  try {
    copyFiles(folder, copy);
    store = new ReviewStore(copy);
    return await joined(store, new LogReader(new StoredFiles(folder)), paths[paths.length - 1], log, given);
  } finally {
    store?.close();
    rmSync(copy, { recursive: true, force: true });
  }
}

async function joined(
  store: ReviewStore,
  reader: LogReader,
  path: string,
  log: EventLog,
  { labelColumn, ...given }: FindingsOptions,
): Promise<Input> {
  const decisionLog = new DecisionLog(store);
  const [options, conclusions] = [choicesFitting(log, store.choices), decisionLog.conclusions()];
  const controls = joinedControls(decisionLog.controls(), given.controls);
  // As in an import, a file's labels add to the review's, and never overrule a reviewer.
  const places = casePlaces(log);
  const stored = decisionLog.labels().filter((label) => places.has(label.case));
  const answered = stored.filter((label) => decisionLog.standingOf(label.case).decision?.source !== "import");
  const apart = labelColumn === undefined ? undefined : withLabelsApart(log, labelColumn);
  const all = [...stored, ...(apart?.labels ?? caseLabels(given.labels ?? [])), ...answered];
  const labels = [...new Map(all.map((label) => [label.case, label])).values()];
  // Only a file can be recognised among the store's. Of several, the last one counts as the new one.
  const compares = given.since === undefined && path !== STANDARD_INPUT && statOf(path)?.isFile();
  const parts = compares ? partsBefore(store, await hashOf(path)) : [];
  const earlier = await earlierFindings({ store, decisionLog }, reader, parts, controls, (before, job) =>
    findingJobs(before)(job),
  );
  return [
    apart?.log ?? log,
    { ...options, ...given, labels: labels.length ? labels : undefined, controls, conclusions, earlier },
  ];
}

/** A later control takes the place of one of the same name. */
function joinedControls(...texts: (string | undefined)[]): string | undefined {
  const all = texts.flatMap((text): Control[] => (text === undefined ? [] : parseControls(text)));
  const byId = new Map(all.map((control) => [controlId(control.name), control]));
  return [...byId.values()].map((control) => `${controlLine(control)}\n`).join("") || undefined;
}

/** The two files fit together unless the app has moved its write-ahead log into the database meanwhile. */
function copyFiles(folder: string, copy: string): void {
  const changedAt = (): number => statSync(join(folder, STORE_FILE)).mtimeMs;
  try {
    for (let before: number | undefined; before !== changedAt(); ) {
      before = changedAt();
      for (const name of FILES) {
        rmSync(join(copy, name), { force: true });
        if (existsSync(join(folder, name))) copyFileSync(join(folder, name), join(copy, name));
      }
    }
  } catch (error) {
    throw fileError(folder, error);
  }
}
