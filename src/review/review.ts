import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { userInfo } from "node:os";
import { resolve } from "node:path";
import { type WithNotices, withNotices } from "../core/messages.ts";
import { checkServeOptions, listen, type Served, type ServeOptions } from "../serve/listen.ts";
import { makePrivate, storedToken } from "../serve/token.ts";
import { addReviewRoutes } from "./http/routes.ts";
import { Importer } from "./import/importer.ts";
import { openLog, type StartingImportOptions } from "./import/starting-import.ts";
import { ReviewService } from "./review-service.ts";
import { ReviewStore } from "./store/store.ts";
import { usualStore } from "./store/store-folder.ts";

export interface ReviewOptions extends ServeOptions, StartingImportOptions {
  /** The folder that keeps the review. By default it is in the working folder, and named after the log. */
  readonly store?: string;
  /** Who the history names, unless the page gives another name. By default the user's login. */
  readonly reviewer?: string;
}

export interface Review extends Served, WithNotices {
  readonly store: string;
  /** Settles when the first cases are picked. */
  readonly ready: Promise<void>;
}

/** Serves the review app. Without the path of a log it resumes the store's, or asks for one in the browser. */
export async function review(path?: string, options: ReviewOptions = {}): Promise<Review> {
  checkServeOptions(options);
  const folder = resolve(options.store ?? usualStore(options.extend ? undefined : path));
  const isNew = !existsSync(folder);
  const service = new ReviewService(new ReviewStore(folder), options.reviewer?.trim() || loginName());
  try {
    const importer = new Importer(service);
    const notices = await openLog(service, importer, path, options).finally(() =>
      importer.files.keepOnly(service.store.editions),
    );
    await makePrivate(folder);
    const served = await listen(
      {
        page: "review",
        usualPort: 4680,
        keptToken: () => storedToken(folder),
        addRoutes: (api) => addReviewRoutes(api, service, importer),
      },
      options,
    );
    return {
      url: served.url,
      token: served.token,
      store: folder,
      ...withNotices(notices),
      ready: service.reviewed?.retrainer.ready ?? Promise.resolve(),
      close: () => served.close().then(() => service.close()),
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
