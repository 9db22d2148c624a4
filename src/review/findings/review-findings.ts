import type { Piscina } from "piscina";
import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { idOf } from "../../findings/group.ts";
import { restoreInputError } from "../../jobs/sent-errors.ts";
import { casePlaces, type EventLog } from "../../log/log.ts";
import { type Control, controlLine, parseControls } from "../../rules/controls/controls.ts";
import { statementsFor } from "../../training/columns/column-use.ts";
import type { Edition } from "../import/import-schemas.ts";
import type { LogReader } from "../import/log-reader.ts";
import { threadWith } from "../retraining/training-thread.ts";
import type { ReviewService } from "../review-service.ts";
import type { Entry } from "../schemas.ts";
import type { FindingJob } from "./finding-jobs.ts";
import type { ConclusionRequest } from "./finding-schemas.ts";
import type { FindingViews, Snapshot } from "./finding-views.ts";

type View = keyof FindingViews;
type Result<Name extends View> = Promise<Awaited<ReturnType<FindingViews[Name]>>>;

/** The findings of the log under review. They have a thread of their own, so that no page waits for a training. */
export class ReviewFindings {
  readonly #service: ReviewService;
  readonly #reader: LogReader;
  #open?: { readonly log: EventLog; readonly thread: Piscina; earlier?: Promise<Snapshot | undefined> };
  readonly #threads = new Set<Piscina>();

  constructor(service: ReviewService, reader: LogReader) {
    this.#service = service;
    this.#reader = reader;
  }

  async ask<Name extends View>(view: Name, request: Parameters<FindingViews[Name]>[0]): Result<Name> {
    const { log } = this.#service.neededLog();
    if (this.#open?.log !== log) {
      void this.close();
      this.#open = { log, thread: this.#started(log) };
    }
    const open = this.#open;
    open.earlier ??= this.#earlier();
    const earlier = await open.earlier.catch((error) => {
      open.earlier = undefined;
      throw error;
    });
    return this.#run(open.thread, log, { view, request, earlier }) as Result<Name>;
  }

  async conclude({ id, action, note, reviewer, holder, key }: ConclusionRequest): Promise<Entry> {
    if (action === "accept" && !note?.trim())
      throw new InputError("reason-needed", "Say in the note why this finding is harmless.", { id });
    const { title } = await this.ask("draw", { id });
    return this.#service.conclude({ finding: { id, title }, action, note: note?.trim(), reviewer, holder, key });
  }

  addControls(controls: readonly Control[]): void {
    const { store } = this.#service;
    const all = [...(store.controls ? parseControls(store.controls) : []), ...controls];
    const byName = new Map(all.map((control) => [control.name.toLowerCase(), control]));
    store.keepControls([...byName.values()].map((control) => `${controlLine(control).trim()}\n`).join(""));
  }

  /** Returns the id of the control, which takes over the finding's conclusion. */
  async saveAsControl(id: string): Promise<string> {
    const { title, rule } = await this.ask("detail", { id, offset: 0 });
    if (!rule) throw new InputError("finding-without-rule", `No rule selects the cases of ${quoted(title)}.`, { id });
    const { store, decisionLog } = this.#service;
    const text = store.controls ?? "";
    const kept = text ? parseControls(text) : [];
    const same = kept.find((control) => control.rule === rule);
    if (same) return idOf("control", same.name.toLowerCase());
    const isTaken = kept.some(({ name }) => name.toLowerCase() === title.toLowerCase());
    const line = controlLine({ name: isTaken ? `${title} (${id})` : title, rule });
    const extended = `${text.trimEnd()}\n${line.trim()}\n`.trimStart();
    const { name } = parseControls(extended)[kept.length];
    store.keepControls(extended);
    if (this.#open) this.#open.earlier = undefined;
    const finding = { id: idOf("control", name.toLowerCase()), title: name };
    const made = decisionLog.conclusions().find((conclusion) => conclusion.id === id);
    const action = made?.decision === "accepted" ? "accept" : "confirm";
    if (made) this.#service.conclude({ finding, action, note: made.note, reviewer: made.author });
    return finding.id;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => this.#end(thread)));
  }

  #started(log: EventLog): Piscina {
    const thread = threadWith(log);
    this.#threads.add(thread);
    return thread;
  }

  async #end(thread: Piscina): Promise<void> {
    if (this.#threads.delete(thread)) await thread.destroy();
  }

  #run<Value>(thread: Piscina, log: EventLog, asked: Pick<FindingJob, "view" | "request" | "earlier">): Promise<Value> {
    const { store, decisionLog } = this.#service;
    const { keep, knownFrom, closedBy } = store.choices;
    const places = casePlaces(log);
    const job: FindingJob = {
      ...asked,
      labels: decisionLog.labels().filter((label) => places.has(label.case)),
      postponed: [...decisionLog.standings].flatMap(([id, { postponed }]) => (postponed ? id : [])),
      conclusions: decisionLog.conclusions(),
      controls: store.controls,
      options: { keep, closedBy, knownFrom: statementsFor(log, knownFrom) },
    };
    return thread.run(job, { name: "findings" }).catch(restoreInputError);
  }

  /** What the log before the latest new file showed. It is worked out from the store's copy, and then kept. */
  async #earlier(): Promise<Snapshot | undefined> {
    const { store } = this.#service;
    const filesOf = (parts: Edition[]): string => parts.map(({ sha256 }) => sha256).join();
    let edition = Math.max(...store.partsOf().map(({ id }) => id));
    while (edition > 0 && filesOf(store.partsOf(edition)) === filesOf(store.partsOf())) edition--;
    const parts = store.partsOf(edition);
    const name = idOf(edition, store.controls);
    const kept = store.recall<Snapshot>("findings", name);
    const log = kept ? undefined : await this.#reader.joined(parts);
    if (!log) return kept;
    const thread = this.#started(log);
    const snapshot = await this.#run<Snapshot>(thread, log, { view: "snapshot", request: {} }).finally(() =>
      this.#end(thread),
    );
    this.#reader.forget();
    store.remember("findings", name, snapshot);
    return snapshot;
  }
}
