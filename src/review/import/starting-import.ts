import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import type { Reporter } from "../../core/reporter.ts";
import { nameOf, streamOf } from "../../ingest/io/byte-source.ts";
import { caseLabels, type LabelList } from "../../labels/labels.ts";
import type { ReviewService } from "../review-service.ts";
import type { ReviewStore } from "../store/store.ts";
import type { Prepared } from "./import-plan.ts";
import { type LogImport, type ReadChoices, readChoices, type Upload } from "./import-schemas.ts";
import type { Importer } from "./importer.ts";
import { checkChoices } from "./stored-choices.ts";

export interface StartingImportOptions extends ReadChoices, Reporter {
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
  path: string | undefined,
  options: StartingImportOptions,
): Promise<Message[]> {
  const { store } = service;
  if (options.extend && !(store.partsOf().length && path))
    throw new InputError(
      "nothing-to-extend",
      said`${option("extend")} needs a log to add, and a review that has one. Name that review's folder with ${option("store")}.`,
    );
  // This comes first, because it mends a damaged copy of the same file.
  const upload = path === undefined ? undefined : await importer.files.add(basename(nameOf(path)), streamOf(path));
  const stored = await importer.reader.merged(store.partsOf(), options);
  const log = upload && (await logImportOf(store, importer, upload, options));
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
  const notices = [...prepared.log.codedNotices];
  if (plan.isEmpty || !stored) notices.push(...prepared.codedWarnings, ...plan.codedNotices);
  else notices.push(...summaryOf(prepared), message("import-can-be-undone", "The Data page can undo this import."));
  if (upload && !store.partsOf().some(({ sha256 }) => sha256 === upload.sha256)) {
    const text = `The review has moved on from ${upload.name} to ${stored?.name}. To go back, load it on the Data page.`;
    notices.push(message("log-superseded", text, { file: upload.name, current: stored?.name }));
  }
  return notices;
}

/** Nothing, if the command only names a file again that the review has had. */
async function logImportOf(
  store: ReviewStore,
  importer: Importer,
  upload: Upload,
  options: StartingImportOptions,
): Promise<LogImport | undefined> {
  const given = choicesIn(options);
  const isFile = ({ sha256 }: Upload): boolean => sha256 === upload.sha256;
  const isPart = store.partsOf().some(isFile);
  const isWanted = options.extend || options.yes || !store.partsOf().length;
  const earlier = isPart ? store.partsOf() : isWanted ? [] : store.editions;
  if (
    earlier.some((edition) => isFile(edition) && isDeepStrictEqual(edition.choices, { ...edition.choices, ...given }))
  )
    return undefined;
  const file = { ...upload, choices: { ...(await importer.choicesFor(upload)), ...given } };
  checkChoices((await importer.reader.read(file, options)).log, given);
  return { ...file, mode: options.extend || isPart ? "extend" : "replace" };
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
