import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { resolve } from "node:path";
import { type WithNotices, withNotices } from "../core/messages.ts";
import { parseControls } from "../rules/controls/controls.ts";
import { checkServeOptions, listen, type Served, type ServeOptions } from "../serve/listen.ts";
import { makePrivate, storedToken } from "../serve/token.ts";
import { addFindingRoutes } from "./findings/finding-routes.ts";
import { ReviewFindings } from "./findings/review-findings.ts";
import { addReviewRoutes } from "./http/routes.ts";
import { Importer } from "./import/importer.ts";
import { filesOf } from "./import/part-files.ts";
import { openLog, type StartingImportOptions } from "./import/starting-import.ts";
import { ReviewService } from "./review-service.ts";
import { ReviewStore } from "./store/store.ts";
import { usualStore } from "./store/store-folder.ts";

export interface ReviewOptions extends ServeOptions, StartingImportOptions {
  /** The folder that keeps the review. By default it is in the working folder, and named after the log. */
  readonly store?: string;
  /** Who the history names, unless the page gives another name. By default the user's login. */
  readonly reviewer?: string;
  /** The text of a controls file. The store keeps its controls, in the place of those of the same names. */
  readonly controls?: string;
}

export interface Review extends Served, WithNotices {
  readonly store: string;
  /** Settles when the first cases are picked. */
  readonly ready: Promise<void>;
}

/** Serves the review app. Without the path of a log it resumes the store's, or asks for one in the browser. */
export async function review(path?: string | readonly string[], options: ReviewOptions = {}): Promise<Review> {
  checkServeOptions(options);
  const controls = options.controls === undefined ? [] : parseControls(options.controls);
  const paths = [path ?? []].flat();
  const folder = resolve(options.store ?? usualStore(options.extend ? undefined : paths[0]));
  const isNew = !existsSync(folder);
  const service = new ReviewService(new ReviewStore(folder), options.reviewer?.trim() || loginName());
  try {
    const importer = new Importer(service);
    const findings = new ReviewFindings(service, importer.reader);
    const notices = await openLog(service, importer, paths, options).finally(() =>
      importer.files.keepOnly(filesOf(service.store.editions)),
    );
    if (controls.length) findings.addControls(controls);
    await makePrivate(folder);
    const served = await listen(
      {
        page: "review",
        usualPort: 4680,
        keptToken: () => storedToken(folder),
        addRoutes: (api) => {
          addReviewRoutes(api, service, importer);
          addFindingRoutes(api, service, findings);
        },
      },
      options,
    );
    return {
      url: served.url,
      token: served.token,
      store: folder,
      ...withNotices(notices),
      ready: service.reviewed?.retrainer.ready ?? Promise.resolve(),
      close: () =>
        served
          .close()
          .then(() => findings.close())
          .then(() => service.close()),
    };
  } catch (error) {
    await service.close();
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
