import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { basename, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted, thousands } from "../core/words.ts";
import { caseLabels, type LabelList } from "../labels/labels.ts";
import { nameOf, streamOf } from "../log/byte-source.ts";
import { overlapOf } from "../log/join.ts";
import type { EventLog } from "../log/log.ts";
import { statedColumns } from "../model/column-use.ts";
import { checkServeOptions, listen, type Served, type ServeOptions } from "../serve/listen.ts";
import { makePrivate, storedToken } from "../serve/token.ts";
import { Desk } from "./desk.ts";
import { type ReadChoices, readChoices } from "./import-schemas.ts";
import { Intake } from "./intake.ts";
import { importLabels } from "./label-intake.ts";
import { addReviewRoutes } from "./routes.ts";
import { ReviewStore } from "./store.ts";
import { usualStore } from "./store-folder.ts";

export interface ReviewOptions extends ServeOptions, ReadChoices, Reporter {
  /** Labels to start from. They never overrule a reviewer's answer. */
  readonly labels?: LabelList;
  /** The folder that keeps the review. By default it is in the working folder, and named after the log. */
  readonly store?: string;
  /** Adds the log to the one in the store, instead of replacing that. */
  readonly extend?: boolean;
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
  const desk = new Desk(new ReviewStore(folder), options.reviewer?.trim() || loginName());
  try {
    const intake = new Intake(desk);
    const notices = await openLog(desk, intake, path, options);
    await intake.files.keepOnly(desk.store.editions);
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

/** Opens the stored log, or the one at `path` if the store has not had it yet. Returns notices. */
async function openLog(
  desk: Desk,
  intake: Intake,
  path: string | undefined,
  options: ReviewOptions,
): Promise<string[]> {
  const { store } = desk;
  const notices: string[] = [];
  const editions = store.editions.length;
  let log = await intake.storedLog(options);
  if (options.extend && !(log && path))
    throw new InputError(
      "--extend needs a log to add, and a review that has one. Name that review's folder with --store.",
    );
  if (path !== undefined) {
    const upload = await intake.files.add(basename(nameOf(path)), streamOf(path));
    const choices: ReadChoices = JSON.parse(JSON.stringify(readChoices.parse(options)));
    const earlier = store.editions.filter(({ sha256 }) => sha256 === upload.sha256);
    const isKnown = earlier.some((own) => isDeepStrictEqual(own.choices, { ...own.choices, ...choices }));
    if (!isKnown) {
      const request = {
        ...upload,
        choices: { ...(await intake.inheritedChoices(upload)), ...choices },
        mode: options.extend ? "extend" : "replace",
      } as const;
      const fresh = (await intake.read(request, options)).log;
      statedColumns(fresh, choices.knownFrom ?? []);
      if (log && !earlier.length && desk.ledger.standings.size) refuseStrangers(log, fresh, store.folder);
      if (log)
        notices.push(
          `${upload.name} ${options.extend ? "extends" : "replaces"} the log in the store. The labels stay.`,
        );
      log = await intake.add(request, log);
    } else if (!store.partsOf().some(({ sha256 }) => sha256 === upload.sha256)) {
      notices.push(
        `The review has moved on from ${upload.name} to ${log?.name}. To go back, load it on the Data page.`,
      );
    }
  }
  if (options.labels && !log)
    throw new InputError("--labels needs a log. Name the log too, or load both in the browser.");
  if (!log) return notices;
  notices.push(...log.notices, ...importLabels(desk, log, caseLabels(options.labels ?? []), "the start").notices);
  desk.open(log, editions === store.editions.length ? store.modelFile() : undefined);
  return notices;
}

/** Labels go by id, so a log that uses the same ids for other cases would get wrong ones. */
function refuseStrangers(stored: EventLog, fresh: EventLog, folder: string): void {
  const { shared, strangers } = overlapOf(stored, fresh);
  if (strangers <= shared / 2) return;
  throw new InputError(
    `${fresh.name} shares ${counted(shared, "id")} with the log in ${folder}, but ${thousands(strangers)} of them have ` +
      "other events. Give --store a new folder. If they are the same cases, load the file on the Data page instead.",
  );
}
