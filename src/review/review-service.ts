import { InputError, NotFound, NotSaved } from "../core/errors.ts";
import { worded } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { verdictOf } from "../model/model.ts";
import { hasEventsOf } from "../view/case-view.ts";
import { Queue } from "./queue.ts";
import { keyReused, noLog } from "./refusals.ts";
import { KeptWork } from "./retraining/kept-work.ts";
import { Retrainer } from "./retraining/retrainer.ts";
import { type Trainer, trainingThread } from "./retraining/training-thread.ts";
import { ReviewedLog } from "./reviewed-log.ts";
import type { CaseDetail, Decision, Entry, Next, NextRequest, Referral, State, UndoRequest } from "./schemas.ts";
import { DecisionLog } from "./store/decision-log.ts";
import type { ReviewStore } from "./store/store.ts";

/** One review: what reviewers can ask for and do. */
export class ReviewService {
  readonly store: ReviewStore;
  readonly decisionLog: DecisionLog;
  /** The name of whoever gives none. */
  readonly reviewer: string;
  reviewed?: ReviewedLog;
  #kept?: KeptWork;
  readonly #queue: Queue;
  readonly #trainerFor: (log: EventLog) => Trainer;

  constructor(store: ReviewStore, reviewer: string, trainerFor: (log: EventLog) => Trainer = trainingThread) {
    this.store = store;
    this.reviewer = reviewer;
    this.decisionLog = new DecisionLog(store);
    this.#queue = new Queue(this.decisionLog, store);
    this.#trainerFor = trainerFor;
  }

  /** Puts a log under review, in the place of the one before. */
  open(log: EventLog | undefined, storedModel?: string): void {
    if (this.reviewed) this.#queue.release();
    this.reviewed?.retrainer.close();
    const { store, decisionLog } = this;
    const kept = new KeptWork(store);
    kept.open(log, this.#kept?.written());
    this.#kept = kept;
    const retrainer =
      log && new Retrainer({ log, store, decisionLog, kept, trainer: this.#trainerFor(log) }, storedModel);
    this.reviewed = retrainer && new ReviewedLog(log, retrainer, store);
  }

  /** After an import, the next case of whoever made it is picked with the new labels. */
  takeImported(entries: readonly Entry[], holder: string): void {
    if (!entries.length) return;
    this.decisionLog.takeIn(entries);
    this.reviewed?.retrainer.startOver();
    this.#queue.release(holder);
  }

  neededLog(): ReviewedLog {
    if (!this.reviewed) throw noLog();
    return this.reviewed;
  }

  async next({ goal, reviewer = this.reviewer, holder }: NextRequest): Promise<Next> {
    for (let reviewed: ReviewedLog | undefined; reviewed !== this.reviewed; await reviewed?.retrainer.ready)
      reviewed = this.reviewed;
    const turn = this.#queue.next(holder || reviewer, goal, this.reviewed);
    const edition = this.store.editions.length;
    if (!turn) return { edition };
    return { dossier: this.caseDetailOf(turn.case), source: turn.source, kind: turn.kind, why: turn.why, edition };
  }

  caseDetailOf(id: string): CaseDetail {
    const { reviewed, decisionLog } = this;
    const caseIndex = this.#placeOf(id);
    const { label, postponed, disputed, referral, decision } = decisionLog.standingOf(id);
    const history = decisionLog.historyOf(id).map((entry) => ({ ...entry, undone: decisionLog.isUndone(entry) }));
    const inLog = reviewed !== undefined && caseIndex !== undefined;
    const loggedView = inLog ? reviewed.viewOf(caseIndex) : undefined;
    // A monitor's evidence stands until the log has all of it.
    const sent = referral && this.store.evidenceOf(referral);
    const view = sent && !(loggedView && hasEventsOf(loggedView, sent)) ? sent : loggedView;
    return {
      view: view ?? { case: id, zone: "UTC", length: 0, columns: [], events: [], facts: [] },
      inLog,
      logged: view === loggedView ? undefined : loggedView,
      eventsSince:
        label && loggedView && decision?.events !== undefined ? Math.max(0, loggedView.length - decision.events) : 0,
      model: view === loggedView ? reviewed?.retrainer.current?.round.version : undefined,
      ...{ label, postponed, disputed, history },
      similar: inLog ? reviewed.similarTo(caseIndex, decisionLog) : [],
    };
  }

  decide(decision: Decision): Entry {
    const { case: id, action, note, seen, source: told, reviewer = this.reviewer, holder, key } = decision;
    const repeated = this.#repeated(decision, (entry) => entry.case === id && entry.action === action);
    if (repeated) return repeated;
    if (action === "note" && !note?.trim())
      throw new InputError("empty-note", "The note is empty. Write something in it.", { case: id });
    const caseIndex = this.#placeOf(id);
    const opinion = seen ?? this.#opinionOn(caseIndex);
    const events = this.reviewed && caseIndex !== undefined ? caseLength(this.reviewed.log, caseIndex) : undefined;
    const turn = this.#queue.heldBy(holder || reviewer);
    const source = turn?.case === id ? turn.source : (told ?? "table");
    return this.#record({
      reviewer,
      case: id,
      action,
      source,
      kind: turn?.case === id ? turn.kind : undefined,
      note: note?.trim() || undefined,
      ...opinion,
      events,
      key,
      holder,
    });
  }

  conclude(draft: Pick<Entry, "finding" | "action" | "note" | "holder" | "key"> & { reviewer?: string }): Entry {
    const { finding, action, reviewer = this.reviewer } = draft;
    const repeated = this.#repeated(draft, (entry) => entry.finding?.id === finding?.id && entry.action === action);
    return repeated ?? this.#record({ ...draft, reviewer, case: "", source: "finding" });
  }

  /** The reviewer's latest entry. Two people may share a name, so what another open window did is left alone. */
  undoable({ reviewer = this.reviewer, holder }: UndoRequest): Entry | undefined {
    return this.decisionLog.latestOf(
      (entry) =>
        entry.reviewer === reviewer && (!entry.holder || entry.holder === holder || !this.#queue.heldBy(entry.holder)),
    );
  }

  /** Takes back an entry of the reviewer's, and hands them its case again. */
  undo(request: UndoRequest): Entry {
    const { reviewer = this.reviewer, holder, key, undoes } = request;
    const repeated = this.#repeated(
      request,
      (entry) => entry.action === "undo" && entry.undoes === (undoes ?? entry.undoes),
    );
    if (repeated) return repeated;
    const latest =
      undoes === undefined
        ? this.undoable(request)
        : this.decisionLog.latestOf((entry) => entry.id === undoes && entry.reviewer === reviewer);
    if (!latest)
      throw new NotFound(
        "nothing-to-undo",
        undoes === undefined
          ? `There is nothing of ${reviewer}'s to undo.`
          : `Entry ${undoes} has been undone already, or is not ${reviewer}'s.`,
        { reviewer, undoes },
      );
    const { case: id, source, kind, finding } = latest;
    if (finding) return this.#record({ reviewer, case: id, finding, action: "undo", source, undoes: latest.id, key });
    const opinion = this.#opinionOn(this.#placeOf(id));
    const entry = this.#record({ reviewer, case: id, action: "undo", source, undoes: latest.id, ...opinion, key });
    if (source !== "table" && source !== "finding" && source !== "import")
      this.#queue.hold(holder || reviewer, { case: id, source, kind, why: "back after an undo", isUndone: true });
    return entry;
  }

  /** Puts a running case at the front of the queue, with the evidence that a monitor had. */
  refer({ view, note, alarm = !!note, reviewer = this.reviewer, key }: Referral): Entry {
    const repeated = this.#repeated({ key }, (entry) => entry.case === view.case);
    if (repeated) return repeated;
    const { score, verdict } = view.assessment ?? {};
    const source = alarm ? "alarm" : "referral";
    return this.decisionLog.append(
      [{ reviewer, case: view.case, action: "refer", source, note, score, verdict, key }],
      view,
    )[0];
  }

  /** Saves entries, and retrains if they change a label. */
  append(drafts: readonly Omit<Entry, "id" | "at">[]): Entry[] {
    const before = drafts.map((draft) => this.decisionLog.standingOf(draft.case).label);
    const entries = this.decisionLog.append(drafts);
    if (drafts.some((draft, at) => this.decisionLog.standingOf(draft.case).label !== before[at]))
      this.reviewed?.retrainer.refresh();
    return entries;
  }

  state(): Omit<State, "mostUploadBytes"> {
    const { log, retrainer, places } = this.reviewed ?? {};
    const counts = {
      reviews: 0,
      found: 0,
      deviant: 0,
      normal: 0,
      postponed: 0,
      disputed: 0,
      alarms: 0,
      gone: 0,
      imported: 0,
    };
    for (const [id, { label, firstAnswer, postponed, disputed, referral }] of this.decisionLog.standings) {
      if (label) counts[label]++;
      if (firstAnswer) counts.reviews++;
      else if (label) counts.imported++;
      if (firstAnswer && label === "deviant") counts.found++;
      if (postponed) counts.postponed++;
      if (disputed) counts.disputed++;
      if (referral?.source === "alarm" && !label && !postponed) counts.alarms++;
      if (!places?.has(id)) counts.gone++;
    }
    return {
      store: this.store.folder,
      reviewer: this.reviewer,
      log: log && {
        name: log.name,
        cases: log.caseIds.length,
        events: log.time.length,
        zone: log.layout.timeZone ?? "UTC",
        parts: this.store.partsOf(),
      },
      model: retrainer?.current?.round,
      training: retrainer?.training ?? false,
      trouble: retrainer?.trouble && worded(retrainer.trouble),
      codedTrouble: retrainer?.trouble,
      cautions: [...(retrainer?.current?.cautions ?? [])],
      counts,
    };
  }

  async close(): Promise<void> {
    await this.reviewed?.retrainer.close();
    await this.#kept?.written();
    this.store.close();
  }

  /** The place of a case in the log; none for one that is only in the history. */
  #placeOf(id: string): number | undefined {
    const caseIndex = this.reviewed?.places.get(id);
    if (caseIndex !== undefined || this.decisionLog.standings.has(id)) return caseIndex;
    throw new NotFound("unknown-case", `There is no case ${quoted(id)}. Ids are exact text.`, { case: id });
  }

  /** The entry that a request has made already. A request that is meant for another review is refused. */
  #repeated({ key, store }: Pick<Decision, "key" | "store">, isSame: (entry: Entry) => boolean): Entry | undefined {
    if (store !== undefined && store !== this.store.folder)
      throw new NotSaved(
        "wrong-store",
        `This is for the review in ${store}, but the server has another one open. Start that one again.`,
        { store },
      );
    const entry = this.decisionLog.withKey(key);
    if (entry && !isSame(entry)) throw keyReused(key);
    return entry;
  }

  #opinionOn(caseIndex: number | undefined): Pick<Entry, "model" | "score" | "verdict"> {
    const current = this.reviewed?.retrainer.current;
    if (!current || caseIndex === undefined) return {};
    const score = current.scores[caseIndex];
    return { model: current.round.version, score, verdict: verdictOf(current.model, score) };
  }

  #record(draft: Omit<Entry, "id" | "at">): Entry {
    return this.append([
      { ...draft, holder: draft.holder || undefined, edition: this.store.editions.length || undefined },
    ])[0];
  }
}
