import { createHash } from "node:crypto";
import { InputError, NotFound } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { keyReused } from "../refusals.ts";
import type { ReviewService } from "../review-service.ts";
import { StoredFiles } from "../store/files.ts";
import type { ImportStep } from "../store/store.ts";
import { type Importing, type Prepared, prepareImport } from "./import-plan.ts";
import type { Commit, ImportRecord, ImportUndo, LogFile, Plan, ReadChoices } from "./import-schemas.ts";
import { LogReader } from "./log-reader.ts";

/** Takes logs and labels into a review: each import is planned, committed as one step, and can be undone. */
export class Importer {
  readonly files: StoredFiles;
  readonly reader: LogReader;
  readonly #service: ReviewService;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(service: ReviewService) {
    this.#service = service;
    this.files = new StoredFiles(service.store.folder);
    this.reader = new LogReader(this.files);
  }

  /** The choices to read an upload with, unless the user gives others. */
  async choicesFor(upload: Omit<LogFile, "choices">): Promise<ReadChoices> {
    const { store } = this.#service;
    const known = store.partsOf().findLast(({ sha256 }) => sha256 === upload.sha256);
    return known?.choices ?? this.reader.fittingChoices(upload, store.choices);
  }

  /** What an import would do to the log `current`. It changes nothing. */
  prepare(request: Importing, current = this.#service.reviewed?.log, reporter?: Reporter): Promise<Prepared> {
    const { store, decisionLog } = this.#service;
    return prepareImport({ store, decisionLog, files: this.files, reader: this.reader, current, reporter }, request);
  }

  plan(request: Importing): Promise<Plan> {
    return this.#inTurn(async () => (await this.prepare(request)).plan);
  }

  /** Applies an import once. With a `basis`, it refuses if the import would now do something else than was shown. */
  commit({ basis, key, reviewer, holder, ...request }: Commit): Promise<ImportRecord> {
    return this.#once(key, request, async (identity) => {
      const prepared = await this.prepare(request);
      if (basis !== undefined && basis !== prepared.plan.basis)
        throw new InputError(
          "stale-import-plan",
          "The review has changed since the preview. Look at the new preview, and confirm again.",
        );
      return this.apply(prepared, { reviewer, holder, ...identity });
    });
  }

  apply({ plan, name, edition, log, drafts }: Prepared, by: By = {}): ImportRecord {
    const { changes, warnings, notices, deviant, normal } = plan;
    const { reviewer = this.#service.reviewer, holder, ...identity } = by;
    const record = this.#save(
      {
        record: { name, reviewer, changes, warnings, notices, deviant, normal, ...identity },
        edition: edition && { ...edition, reviewer },
        entries: drafts.map((draft) => ({ ...draft, reviewer, source: "import" })),
      },
      holder,
    );
    if (edition) this.#service.open(log);
    return record;
  }

  /** The imports, the latest first. A log can be taken back only while no later one rests on it. */
  history(): (ImportRecord & { undone: boolean; canUndo: boolean })[] {
    const { imports } = this.#service.store;
    const undone = new Set(imports.map(({ undoes }) => undoes));
    const made = imports.filter(({ undoes, edition, added }) => !undoes && (edition || added)).reverse();
    const latestLog = made.find(({ id, edition }) => edition && !undone.has(id));
    return made.map((record) => ({
      ...record,
      undone: undone.has(record.id),
      canUndo: !undone.has(record.id) && (!record.edition || record === latestLog),
    }));
  }

  /** Puts the log and the labels back as they were. Answers that reviewers have given since stay. */
  undo({ id, key, reviewer = this.#service.reviewer, holder }: ImportUndo): Promise<ImportRecord> {
    return this.#once(key, { id }, async (identity) => {
      const { store, decisionLog } = this.#service;
      const target = this.history().find((record) => record.id === id);
      if (!target) throw new NotFound("unknown-import", `There is no import ${id}.`, { id });
      if (target.undone)
        throw new InputError("import-already-undone", `The import of ${target.name} is undone already.`, { id });
      if (!target.canUndo)
        throw new InputError(
          "import-superseded",
          `Another log was imported after ${target.name}. Undo that one first.`,
          { id },
        );
      const parts = target.edition ? store.partsOf(target.edition - 1) : undefined;
      const log = parts && (await this.reader.merged(parts));
      const entries = store.entries
        .slice(target.firstEntry - 1, target.firstEntry - 1 + target.added)
        .filter((entry) => !decisionLog.isUndone(entry))
        .map((entry) => ({ reviewer, case: entry.case, action: "undo", source: "import", undoes: entry.id }) as const);
      const edition = parts && {
        ...store.editions[(target.edition ?? 0) - 1],
        ...{ reviewer, parts: parts.map((part) => part.id) },
      };
      const findings = { changes: [], warnings: [], notices: [], deviant: 0, normal: 0 };
      const record = { name: target.name, reviewer, undoes: id, ...findings, ...identity };
      const saved = this.#save({ record, edition, entries }, holder);
      if (edition) this.#service.open(log);
      return saved;
    });
  }

  #save(step: ImportStep, holder = ""): ImportRecord {
    const { record, entries } = this.#service.store.addImport(step);
    this.#service.takeImported(entries, holder || step.record.reviewer);
    this.reader.forget();
    return record;
  }

  /** A request that repeats a key gets the first one's result, also after a restart. */
  #once(
    key: string | undefined,
    request: object,
    work: (identity: Identity) => Promise<ImportRecord>,
  ): Promise<ImportRecord> {
    const digest = createHash("sha256").update(JSON.stringify(request)).digest("hex");
    return this.#inTurn(async () => {
      const earlier = key === undefined ? undefined : this.#service.store.imports.find((record) => record.key === key);
      if (earlier && earlier.digest !== digest) throw keyReused(key);
      return earlier ?? work({ key, digest });
    });
  }

  /** One at a time, so that two extensions cannot lose each other. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }
}

type Identity = Pick<ImportRecord, "key" | "digest">;
type By = Identity & { readonly reviewer?: string; readonly holder?: string };
