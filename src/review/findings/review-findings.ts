import type { Piscina } from "piscina";
import { InputError, NotFound } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import { controlId } from "../../findings/control-groups.ts";
import { restoreInputError } from "../../jobs/sent-errors.ts";
import type { EventLog } from "../../log/log.ts";
import { type Control, controlLine, parseControls } from "../../rules/controls/controls.ts";
import type { LogReader } from "../import/log-reader.ts";
import { noLog } from "../refusals.ts";
import { threadWith } from "../retraining/training-thread.ts";
import type { ReviewService } from "../review-service.ts";
import type { Entry } from "../schemas.ts";
import { earlierFindings, keptSnapshot, partsBefore, reviewInput } from "./earlier-findings.ts";
import type { FindingJob } from "./finding-jobs.ts";
import type { ConclusionRequest, ControlRequest } from "./finding-schemas.ts";
import type { FindingViews } from "./finding-views.ts";

type View = keyof FindingViews;
type Result<Name extends View> = Promise<Awaited<ReturnType<FindingViews[Name]>>>;

interface OpenLog {
  readonly log: EventLog;
  readonly thread: Piscina;
  /** What the log before showed under these controls, as JSON. */
  earlier?: { readonly controls?: string; readonly text: Promise<string | undefined> };
}

/** The findings of the log under review. They have a thread of their own, so that no page waits for a training. */
export class ReviewFindings {
  readonly #service: ReviewService;
  readonly #reader: LogReader;
  #open?: OpenLog;
  #isClosed = false;
  readonly #threads = new Set<Piscina>();

  constructor(service: ReviewService, reader: LogReader) {
    this.#service = service;
    this.#reader = reader;
  }

  async ask<Name extends View>(view: Name, request: Parameters<FindingViews[Name]>[0]): Result<Name> {
    const { log, retrainer } = this.#service.neededLog();
    const survey = await retrainer.survey();
    if (log !== this.#service.reviewed?.log) return this.ask(view, request);
    if (this.#open?.log !== log) {
      void this.#endThreads();
      this.#open = { log, thread: this.#started(log, survey) };
    }
    const [open, { store, decisionLog }] = [this.#open, this.#service];
    const input = { ...reviewInput(decisionLog, retrainer.choices), version: decisionLog.lastEntry };
    const parts = store.partsOf();
    const isFirst = !open.earlier || open.earlier.controls !== input.controls;
    if (isFirst || !open.earlier) open.earlier = { controls: input.controls, text: this.#earlier(input.controls) };
    const earlier = await open.earlier.text.catch((error) => {
      open.earlier = undefined;
      throw error;
    });
    const answer = run(open.thread, { ...input, view, request, earlier }) as Result<Name>;
    // It costs little now, and spares next month a second audit. If it fails, next month makes that audit.
    if (isFirst)
      keptSnapshot(store, parts, input.controls, (snapshot) =>
        run(open.thread, { ...input, view: snapshot, request: {}, earlier }),
      ).catch(() => {});
    return answer;
  }

  async conclude({ id, action, note, ...sender }: ConclusionRequest): Promise<Entry> {
    if (action === "accept" && !note?.trim())
      throw new InputError("reason-needed", "Say in the note why this finding is harmless.", { id });
    const { title } = await this.ask("draw", { id });
    return this.#service.conclude({ ...sender, finding: { id, title }, action, note: note?.trim() || undefined });
  }

  /** A control takes the place of one of the same name. */
  addControls(controls: readonly Control[]): void {
    const { decisionLog, reviewer } = this.#service;
    const kept = decisionLog.savedControls();
    const changed = controls
      .map(({ name, rule }) => ({ id: controlId(name), title: name, rule }))
      .filter(({ id, rule }) => kept.get(id)?.rule !== rule);
    if (changed.length)
      decisionLog.append(changed.map((finding) => ({ reviewer, case: "", finding, action: "save", source: "import" })));
  }

  /** Saves a finding as a control, which takes over its conclusion, or removes a control. The entry names the control. */
  async changeControl({ id, action, ...sender }: ControlRequest): Promise<Entry> {
    const { decisionLog } = this.#service;
    const repeated = decisionLog.withKey(sender.key)?.finding;
    const isRepeated = repeated && (repeated.from ?? repeated.id) === id;
    const finding = isRepeated ? repeated : action === "save" ? await this.#controlFrom(id) : this.#savedControl(id);
    return this.#service.conclude({ ...sender, finding, action });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#endThreads();
  }

  async #endThreads(): Promise<void> {
    await Promise.all([...this.#threads].map((thread) => this.#end(thread)));
  }

  async #controlFrom(id: string): Promise<Entry["finding"]> {
    const { title, rule } = await this.ask("detail", { id, offset: 0 });
    if (!rule) throw new InputError("finding-without-rule", `No rule selects the cases of ${quoted(title)}.`, { id });
    const kept = this.#service.decisionLog.savedControls();
    const same = [...kept.values()].find((control) => control.rule === rule);
    const wanted = same?.title ?? (kept.has(controlId(title)) ? `${title} (${id})` : title);
    // The control gets the name that it will have when its line is read back.
    const [{ name }] = parseControls(controlLine({ name: wanted, rule }));
    return { id: controlId(name), title: name, rule, from: id };
  }

  #savedControl(id: string): Entry["finding"] {
    const control = this.#service.decisionLog.savedControls().get(id);
    if (control) return { id, title: control.title };
    throw new NotFound("unknown-control", `This review has no control ${quoted(id)}.`, { id });
  }

  #started(log: EventLog, survey?: Uint8Array): Piscina {
    // A request may outlast the server, and its thread would keep the process alive.
    if (this.#isClosed) throw noLog();
    const thread = threadWith(log, survey);
    this.#threads.add(thread);
    return thread;
  }

  async #end(thread: Piscina): Promise<void> {
    if (this.#threads.delete(thread)) await thread.destroy();
  }

  async #earlier(controls: string | undefined): Promise<string | undefined> {
    const parts = partsBefore(this.#service.store);
    const snapshot = await earlierFindings(this.#service, this.#reader, parts, controls, (log, job) => {
      const thread = this.#started(log);
      return run(thread, job).finally(() => this.#end(thread));
    });
    return snapshot && JSON.stringify(snapshot);
  }
}

function run<Value>(thread: Piscina, job: FindingJob): Promise<Value> {
  return thread.run(job, { name: "findings" }).catch(restoreInputError);
}
