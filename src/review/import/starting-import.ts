import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import type { Reporter } from "../../core/reporter.ts";
import { logInputs } from "../../ingest/read-log.ts";
import { caseLabels, type LabelList } from "../../labels/labels.ts";
import { KeptWork } from "../retraining/kept-work.ts";
import type { ReviewService } from "../review-service.ts";
import type { ReviewStore } from "../store/store.ts";
import { type GivenFiles, storeInputs } from "./given-files.ts";
import type { Prepared } from "./import-plan.ts";
import { type LogFile, type LogImport, type ReadChoices, readChoices } from "./import-schemas.ts";
import type { Importer } from "./importer.ts";
import { eventFilesOf, hasFile, readingOf } from "./part-files.ts";
import { checkChoices } from "./stored-choices.ts";

export interface StartingImportOptions extends ReadChoices, Reporter {
  /** Tables whose columns are added to the log, as for `readLog`. The store keeps a copy of each. */
  readonly join?: readonly string[];
  /** Labels to start from. They never overrule a reviewer's answer. */
  readonly labels?: LabelList;
  /** Adds the log to the one in the store, instead of replacing that. */
  readonly extend?: boolean;
  /** Goes on with an import that loses or contradicts something in the store, instead of refusing it. */
  readonly yes?: boolean;
}

/** Opens the stored log, and imports what the store has not had yet. Returns notices. */
export async function openLog(
  service: ReviewService,
  importer: Importer,
  paths: readonly string[],
  options: StartingImportOptions,
): Promise<Message[]> {
  const { store } = service;
  if (options.extend && !(store.partsOf().length && paths.length))
    throw new InputError(
      "nothing-to-extend",
      said`${option("extend")} needs a log to add, and a review that has one. Name that review's folder with ${option("store")}.`,
    );
  if (options.join?.length && !paths.length)
    throw new InputError(
      "join-without-log",
      said`${option("join")} needs a log. Name the log too, or join the table on the Data page.`,
    );
  const inputs = paths.length ? logInputs(paths, options) : undefined;
  // This comes first, because it mends a damaged copy of the same file.
  const upload = inputs && (await storeInputs(importer.files, store, inputs, options.query));
  const stored = (await new KeptWork(store).log()) ?? (await importer.reader.merged(store.partsOf(), options));
  const notices = [...(inputs?.notices ?? [])];
  const log = upload && (await logImportOf(store, importer, upload, options, notices));
  if (!stored && !log) {
    if (options.labels)
      throw new InputError(
        "labels-without-log",
        said`${option("labels")} needs a log. Name the log too, or load both in the browser.`,
      );
    return [];
  }
  const listed = { from: "the starting labels", labels: caseLabels(options.labels ?? []) };
  const prepared = await importer.prepare(
    { log, listed: log && !listed.labels.length ? undefined : listed },
    stored,
    options,
  );
  const { plan } = prepared;
  if (!plan.isEmpty && plan.warnings.length && !options.yes)
    throw consentNeeded(prepared, store.folder, log?.mode === "replace" && !!stored);
  if (!plan.isEmpty) importer.apply(prepared);
  if (!service.reviewed) service.open(prepared.log, plan.isEmpty ? store.modelFile() : undefined);
  importer.reader.forget();
  notices.push(...prepared.log.codedNotices);
  if (plan.isEmpty || !stored) notices.push(...prepared.codedWarnings, ...plan.codedNotices);
  else notices.push(...summaryOf(prepared), message("import-can-be-undone", "The Data page can undo this import."));
  if (upload && !hasFile(store.partsOf(), upload.sha256)) {
    const text = `The review has moved on from ${upload.name} to ${stored?.name}. To go back, load it on the Data page.`;
    notices.push(message("log-superseded", text, { file: upload.name, current: stored?.name }));
  }
  return notices;
}

/** Nothing, if the command only names files again that the review has had. */
async function logImportOf(
  store: ReviewStore,
  importer: Importer,
  upload: GivenFiles,
  options: StartingImportOptions,
  notices: Message[],
): Promise<LogImport | undefined> {
  // A snapshot holds only the query's rows, and writes its numbers with a dot.
  const unused = upload.snapshotOf === undefined ? {} : { query: undefined, decimalMark: undefined };
  const given = choicesIn({ ...options, ...unused });
  const parts = store.partsOf();
  const isPart = hasFile(parts, upload.sha256);
  const isWanted = options.extend || options.yes || !parts.length;
  const isAsGiven = (edition: LogFile): boolean =>
    isDeepStrictEqual(edition.choices, { ...edition.choices, ...given }) &&
    readingOf(edition) === readingOf({ ...edition, tables: upload.tables ?? edition.tables });
  const earlier = (isPart ? parts : isWanted ? [] : store.editions).filter(isAsGiven);
  if (eventFilesOf(upload).every(({ sha256 }) => hasFile(earlier, sha256))) return undefined;

  const before = parts.findLast(({ sha256 }) => sha256 === upload.sha256) ?? parts.sort((a, b) => b.id - a.id)[0];
  const files = { ...upload, tables: upload.tables ?? before?.tables };
  let file: LogFile = { ...files, choices: { ...(await importer.choicesFor(files)), ...unused, ...given } };
  if (!upload.tables) file = await withFittingTables(importer, file, notices);
  checkChoices((await importer.reader.read(file, options)).log, given);
  // Without what is undefined, as the store will have it.
  return JSON.parse(JSON.stringify({ ...file, mode: options.extend || isPart ? "extend" : "replace" }));
}

/** A new file takes over the tables of the one before, as far as they can be joined to it. */
async function withFittingTables(importer: Importer, file: LogFile, notices: Message[]): Promise<LogFile> {
  if (!file.tables?.length) return file;
  const { tables, codedProblem } = await importer.reader.preview(file);
  const refused = file.tables[tables.findIndex(({ fit }) => !fit)];
  if (!refused || !codedProblem) return file;
  const text = said`Did not join ${refused.name} to ${file.name}. ${codedProblem.wording}`;
  notices.push(message("table-left-out", text, { file: refused.name }));
  return withFittingTables(importer, { ...file, tables: file.tables.filter((table) => table !== refused) }, notices);
}

function choicesIn(options: StartingImportOptions): ReadChoices {
  const { data, error } = readChoices.safeParse(options);
  if (error) {
    const [{ path, message: problem }] = error.issues;
    const name = String(path[0]);
    throw new InputError("invalid-option", said`The option ${option(name)}: ${problem}.`, { option: name });
  }
  // Without the options that are undefined, as the store has them.
  return JSON.parse(JSON.stringify(data));
}

function summaryOf({ plan, codedWarnings }: Prepared): Message[] {
  const changes = plan.changes.map(({ topic, text }) => message("import-change", `${topic}: ${text}.`, { topic }));
  return [...changes, ...plan.codedNotices, ...codedWarnings];
}

function consentNeeded(prepared: Prepared, store: string, isReplacing: boolean): InputError {
  const lines = summaryOf(prepared).flatMap(({ wording }) => [...wording, "\n"]);
  const remedy = isReplacing ? said` To add the file to the log instead, give ${option("extend")}.` : "";
  const refusal = said`Nothing was imported into ${store}. To go on all the same, add ${option("yes")}.${remedy}`;
  return new InputError("import-needs-consent", said`This import needs your consent.\n${lines}${refusal}`, {
    store,
    warnings: prepared.codedWarnings.map(({ code, fields }) => ({ code, fields })),
  });
}
