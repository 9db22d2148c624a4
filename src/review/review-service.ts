import { InputError, NotFound, NotSaved } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { verdictOf } from "../model/model.ts";
import { hasEventsOf } from "../view/case-view.ts";
import { Queue } from "./queue.ts";
import { Retrainer } from "./retraining/retrainer.ts";
import { type Student, studyThread } from "./retraining/training-thread.ts";
import { ReviewedLog } from "./reviewed-log.ts";
import type { CaseDetail, Decision, Entry, Next, NextRequest, Referral, State, UndoRequest } from "./schemas.ts";
import { DecisionLog } from "./store/decision-log.ts";
import type { ReviewStore } from "./store/store.ts";

/** One review: what reviewers can ask for and do. */
export class ReviewService {
  readonly store: ReviewStore;
  readonly ledger: DecisionLog;
  /** The name of whoever gives none. */
  readonly reviewer: string;
  book?: ReviewedLog;
  readonly #queue: Queue;
  readonly #studentFor: (log: EventLog) => Student;

  constructor(store: ReviewStore, reviewer: string, studentFor: (log: EventLog) => Student = studyThread) {
    this.store = store;
    this.reviewer = reviewer;
    this.ledger = new DecisionLog(store);
    this.#queue = new Queue(this.ledger, store);
    this.#studentFor = studentFor;
  }

  /** Puts a log under review, in the place of the one before. */
  open(log: EventLog | undefined, storedModel?: string): void {
    if (this.book) this.#queue.release();
    this.book?.analyst.close();
    const analyst = log && new Retrainer(log, this.store, this.ledger, this.#studentFor(log), storedModel);
    this.book = analyst && new ReviewedLog(log, analyst, this.store);
  }

  /** After an import, the next case of whoever made it is picked with the new labels. */
  takeImported(entries: readonly Entry[], holder: string): void {
    if (!entries.length) return;
    this.ledger.takeIn(entries);
    this.book?.analyst.startOver();
    this.#queue.release(holder);
  }

  neededBook(): ReviewedLog {
    if (!this.book) throw new NotFound("There is no log yet. Load one first.");
    return this.book;
  }

  async next({ goal, reviewer = this.reviewer, holder }: NextRequest): Promise<Next> {
    for (let book: ReviewedLog | undefined; book !== this.book; await book?.analyst.ready) book = this.book;
    const turn = this.#queue.next(holder || reviewer, goal, this.book);
    const edition = this.store.editions.length;
    return turn ? { dossier: this.caseDetailOf(turn.case), source: turn.source, why: turn.why, edition } : { edition };
  }

  caseDetailOf(id: string): CaseDetail {
    const { book, ledger } = this;
    const caseIndex = this.#placeOf(id);
    const { label, postponed, disputed, referral, decision } = ledger.standingOf(id);
    const history = ledger.historyOf(id).map((entry) => ({ ...entry, undone: ledger.isUndone(entry) }));
    const inLog = book !== undefined && caseIndex !== undefined;
    const own = inLog ? book.viewOf(caseIndex) : undefined;
    // A monitor's evidence stands until the log has all of it.
    const sent = referral && this.store.evidenceOf(referral);
    const view = sent && !(own && hasEventsOf(own, sent)) ? sent : own;
    return {
      view: view ?? { case: id, zone: "UTC", length: 0, columns: [], events: [], facts: [] },
      inLog,
      logged: view === own ? undefined : own,
      eventsSince: label && own && decision?.events !== undefined ? Math.max(0, own.length - decision.events) : 0,
      model: view === own ? book?.analyst.current?.round.version : undefined,
      ...{ label, postponed, disputed, history },
      similar: inLog ? book.similarTo(caseIndex, ledger) : [],
    };
  }

  decide(decision: Decision): Entry {
    const { case: id, action, note, seen, source: told, reviewer = this.reviewer, holder, key } = decision;
    const repeated = this.#repeated(decision, (entry) => entry.case === id && entry.action === action);
    if (repeated) return repeated;
    if (action === "note" && !note?.trim()) throw new InputError("The note is empty. Write something in it.");
    const caseIndex = this.#placeOf(id);
    const opinion = seen ?? this.#opinionOn(caseIndex);
    const events = this.book && caseIndex !== undefined ? caseLength(this.book.log, caseIndex) : undefined;
    const turn = this.#queue.heldBy(holder || reviewer);
    const source = turn?.case === id ? turn.source : (told ?? "table");
    return this.#record({
      reviewer,
      case: id,
      action,
      source,
      note: note?.trim() || undefined,
      ...opinion,
      events,
      key,
      holder,
    });
  }

  /** The reviewer's latest entry. Two people may share a name, so what another open window did is left alone. */
  undoable({ reviewer = this.reviewer, holder }: UndoRequest): Entry | undefined {
    return this.ledger.latestOf(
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
        : this.ledger.latestOf((entry) => entry.id === undoes && entry.reviewer === reviewer);
    if (!latest)
      throw new NotFound(
        undoes === undefined
          ? `There is nothing of ${reviewer}'s to undo.`
          : `Entry ${undoes} has been undone already, or is not ${reviewer}'s.`,
      );
    const { case: id, source } = latest;
    const opinion = this.#opinionOn(this.#placeOf(id));
    const entry = this.#record({ reviewer, case: id, action: "undo", source, undoes: latest.id, ...opinion, key });
    if (source !== "table" && source !== "import")
      this.#queue.hold(holder || reviewer, { case: id, source, why: "back after an undo", isUndone: true });
    return entry;
  }

  /** Puts a running case at the front of the queue, with the evidence that a monitor had. */
  refer({ view, note, alarm = !!note, reviewer = this.reviewer, key }: Referral): Entry {
    const repeated = this.#repeated({ key }, (entry) => entry.case === view.case);
    if (repeated) return repeated;
    const { score, verdict } = view.assessment ?? {};
    const source = alarm ? "alarm" : "referral";
    return this.ledger.append(
      [{ reviewer, case: view.case, action: "refer", source, note, score, verdict, key }],
      view,
    )[0];
  }

  /** Saves entries, and retrains if they change a label. */
  append(drafts: readonly Omit<Entry, "id" | "at">[]): Entry[] {
    const before = drafts.map((draft) => this.ledger.standingOf(draft.case).label);
    const entries = this.ledger.append(drafts);
    if (drafts.some((draft, at) => this.ledger.standingOf(draft.case).label !== before[at]))
      this.book?.analyst.refresh();
    return entries;
  }

  state(): Omit<State, "mostUploadBytes"> {
    const { log, analyst, places } = this.book ?? {};
    const counts = { reviews: 0, found: 0, deviant: 0, normal: 0, postponed: 0, disputed: 0, alarms: 0, gone: 0 };
    for (const [id, { label, firstAnswer, postponed, disputed, referral }] of this.ledger.standings) {
      if (label) counts[label]++;
      if (firstAnswer) counts.reviews++;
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
      model: analyst?.current?.round,
      training: analyst?.training ?? false,
      trouble: analyst?.trouble,
      cautions: [...(analyst?.current?.cautions ?? [])],
      counts,
    };
  }

  async close(): Promise<void> {
    await this.book?.analyst.close();
    this.store.close();
  }

  /** The place of a case in the log; none for one that is only in the history. */
  #placeOf(id: string): number | undefined {
    const caseIndex = this.book?.places.get(id);
    if (caseIndex !== undefined || this.ledger.standings.has(id)) return caseIndex;
    throw new NotFound(`There is no case ${quoted(id)}. Ids are exact text.`);
  }

  /** The entry that a request has made already. A request that is meant for another review is refused. */
  #repeated({ key, store }: Pick<Decision, "key" | "store">, isSame: (entry: Entry) => boolean): Entry | undefined {
    if (store !== undefined && store !== this.store.folder)
      throw new NotSaved(
        `This is for the review in ${store}, but the server has another one open. Start that one again.`,
      );
    const entry = this.ledger.withKey(key);
    if (entry && !isSame(entry))
      throw new InputError(`The key ${quoted(key ?? "")} was used for another request. Use a new one.`);
    return entry;
  }

  #opinionOn(caseIndex: number | undefined): Pick<Entry, "model" | "score" | "verdict"> {
    const current = this.book?.analyst.current;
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
