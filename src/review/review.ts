import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { nameOf, streamOf } from "../ingest/io/byte-source.ts";
import { caseLabels, type LabelList } from "../labels/labels.ts";
import { checkServeOptions, listen, type Served, type ServeOptions } from "../serve/listen.ts";
import { makePrivate, storedToken } from "../serve/token.ts";
import { statedColumns } from "../training/columns/column-use.ts";
import { addReviewRoutes } from "./http/routes.ts";
import { type LogImport, type Plan, type ReadChoices, readChoices, type Upload } from "./import/import-schemas.ts";
import { Importer } from "./import/importer.ts";
import { ReviewService } from "./review-service.ts";
import { ReviewStore } from "./store/store.ts";
import { usualStore } from "./store/store-folder.ts";

export interface ReviewOptions extends ServeOptions, ReadChoices, Reporter {
  /** Labels to start from. They never overrule a reviewer's answer. */
  readonly labels?: LabelList;
  /** The folder that keeps the review. By default it is in the working folder, and named after the log. */
  readonly store?: string;
  /** Adds the log to the one in the store, instead of replacing that. */
  readonly extend?: boolean;
  /** Goes on with an import that loses or contradicts something in the store, instead of refusing it. */
  readonly yes?: boolean;
  /** Who the history names, unless the page gives another name. By default the user's login. */
  readonly reviewer?: string;
}

export interface Review extends Served {
  readonly store: string;
  readonly notices: readonly string[];
  /** Settles when the first cases are picked. */
  readonly ready: Promise<void>;
}

/** Serves the review app. Without the path of a log it resumes the store's, or asks for one in the browser. */
export async function review(path?: string, options: ReviewOptions = {}): Promise<Review> {
  checkServeOptions(options);
  const folder = resolve(options.store ?? usualStore(options.extend ? undefined : path));
  const isNew = !existsSync(folder);
  const desk = new ReviewService(new ReviewStore(folder), options.reviewer?.trim() || loginName());
  try {
    const intake = new Importer(desk);
    const notices = await openLog(desk, intake, path, options).finally(() =>
      intake.files.keepOnly(desk.store.editions),
    );
    await makePrivate(folder);
    const served = await listen(
      {
        page: "review",
        usualPort: 4680,
        keptToken: () => storedToken(folder),
        addRoutes: (api) => addReviewRoutes(api, desk, intake),
      },
      options,
    );
    return {
      url: served.url,
      token: served.token,
      store: folder,
      notices,
      ready: desk.book?.analyst.ready ?? Promise.resolve(),
      close: () => served.close().then(() => desk.close()),
    };
  } catch (error) {
    await desk.close();
    if (isNew) await rm(folder, { recursive: true, force: true }).catch(() => {});
    throw error;
  }
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // Containers often run as a user without a name.
    return "reviewer";
  }
}

/** Opens the stored log, and imports what the store has not had yet. Returns notices. */
async function openLog(
  desk: ReviewService,
  intake: Importer,
  path: string | undefined,
  options: ReviewOptions,
): Promise<string[]> {
  const { store } = desk;
  if (options.extend && !(store.partsOf().length && path))
    throw new InputError(
      "--extend needs a log to add, and a review that has one. Name that review's folder with --store.",
    );
  // This comes first, because it mends a damaged copy of the same file.
  const upload = path === undefined ? undefined : await intake.files.add(basename(nameOf(path)), streamOf(path));
  const stored = await intake.reader.joined(store.partsOf(), options);
  const log = upload && (await logImportOf(store, intake, upload, options));
  if (!stored && !log) {
    if (options.labels) throw new InputError("--labels needs a log. Name the log too, or load both in the browser.");
    return [];
  }
  const listed = { from: "the starting labels", labels: caseLabels(options.labels ?? []) };
  const prepared = await intake.prepare(
    { log, listed: log && !listed.labels.length ? undefined : listed },
    stored,
    options,
  );
  const { plan } = prepared;
  if (!plan.isEmpty && plan.warnings.length && !options.yes) {
    const remedy = log?.mode === "replace" && stored ? " To add the file to the log instead, give --extend." : "";
    const refusal = `Nothing was imported into ${store.folder}. To go on all the same, add --yes (in a program, yes: true).`;
    throw new InputError(["This import needs your consent.", ...linesOf(plan), refusal + remedy].join("\n"));
  }
  if (!plan.isEmpty) intake.apply(prepared);
  if (!desk.book) desk.open(prepared.log, plan.isEmpty ? store.modelFile() : undefined);
  intake.reader.forget();
  const isLeftBehind = upload && !store.partsOf().some(({ sha256 }) => sha256 === upload.sha256);
  return [
    ...prepared.log.notices,
    ...(plan.isEmpty || !stored
      ? [...plan.warnings, ...plan.notices]
      : [...linesOf(plan), "The Data page can undo this import."]),
    ...(isLeftBehind
      ? [`The review has moved on from ${upload.name} to ${stored?.name}. To go back, load it on the Data page.`]
      : []),
  ];
}

/** Nothing, if the command only names a file again that the review has had. */
async function logImportOf(
  store: ReviewStore,
  intake: Importer,
  upload: Upload,
  options: ReviewOptions,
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
  const file = { ...upload, choices: { ...(await intake.choicesFor(upload)), ...given } };
  statedColumns((await intake.reader.read(file, options)).log, given.knownFrom ?? []);
  return { ...file, mode: options.extend || isPart ? "extend" : "replace" };
}

function choicesIn(options: ReviewOptions): ReadChoices {
  const { data, error } = readChoices.safeParse(options);
  if (error) throw new InputError(`The option ${error.issues[0].path.join(".")}: ${error.issues[0].message}.`);
  // Without the options that are undefined, as the store has them.
  return JSON.parse(JSON.stringify(data));
}

function linesOf({ changes, warnings, notices }: Plan): string[] {
  return [...changes.map(({ topic, text }) => `${topic}: ${text}.`), ...notices, ...warnings];
}
