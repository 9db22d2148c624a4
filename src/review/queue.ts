import type { Goal } from "../active/picks.ts";
import { Random } from "../core/random.ts";
import { WINDOW } from "./insights/advice.ts";
import type { ReviewedLog } from "./reviewed-log.ts";
import type { Entry, Source } from "./schemas.ts";
import type { DecisionLog } from "./store/decision-log.ts";
import type { ReviewStore } from "./store/store.ts";

export interface Turn {
  readonly case: string;
  readonly source: Exclude<Source, "import">;
  readonly why: string;
  /** It came back through an undo, whatever the goal is now. */
  readonly isUndone?: boolean;
}

type Hold = Turn & { readonly until: number };

/** One review in this many is of a case drawn at random. */
const RANDOM_EVERY = 10;
/** A case is offered to others once its reviewer has not been heard from for this long. */
const HOLD_MS = 10 * 60_000;

/** Hands each reviewer a case that no other holds, and the same one until it is answered, also after a restart. */
export class Queue {
  readonly #ledger: DecisionLog;
  readonly #store: ReviewStore;
  readonly #held: Map<string, Hold>;

  constructor(ledger: DecisionLog, store: ReviewStore) {
    this.#ledger = ledger;
    this.#store = store;
    this.#held = new Map(store.recall<[string, Hold][]>("queue", "held"));
  }

  next(holder: string, goal: Goal, book: ReviewedLog | undefined): Turn | undefined {
    for (const [other, { case: id, until }] of this.#held) {
      const exists = book?.places.has(id) || this.#ledger.standings.has(id);
      if (!exists || !this.#isOpen(id) || (other !== holder && until < Date.now())) this.#held.delete(other);
    }
    const own = this.#held.get(holder);
    this.#held.delete(holder);
    // A switch of goals gives another case, but must not be a way around a random one.
    const keeps = own && (own.isUndone || own.source !== (goal === "find" ? "learn" : "find"));
    const turn = keeps ? own : this.#choose(goal, book);
    if (turn) this.hold(holder, turn);
    return turn;
  }

  hold(holder: string, turn: Turn): void {
    this.#held.set(holder, { ...turn, until: Date.now() + HOLD_MS });
    this.#store.remember("queue", "held", [...this.#held]);
  }

  heldBy(holder: string): Turn | undefined {
    const turn = this.#held.get(holder);
    return turn && turn.until > Date.now() ? turn : undefined;
  }

  /** Of one holder, or of all. */
  release(holder?: string): void {
    if (holder === undefined) this.#held.clear();
    else this.#held.delete(holder);
    this.#store.remember("queue", "held", [...this.#held]);
  }

  #isOpen(id: string): boolean {
    const { label, postponed } = this.#ledger.standingOf(id);
    return !label && !postponed;
  }

  #choose(goal: Goal, book: ReviewedLog | undefined): Turn | undefined {
    const held = [...this.#held.values()];
    const isFree = (id: string): boolean => this.#isOpen(id) && !held.some((turn) => turn.case === id);
    for (const [id, { referral }] of this.#ledger.standings)
      if (referral && isFree(id)) return { case: id, ...whySent(referral) };
    if (!book) return undefined;
    const { caseIds } = book.log;
    const reviews = this.#ledger.reviews();
    const sources = [...reviews.map(({ entry }) => entry), ...held].map(({ source }) => source);
    const dealt = sources.filter((source) => source === "find" || source === "learn" || source === "random");
    const finds = reviews.filter(({ entry }) => entry.source === "find").slice(-WINDOW);
    // Once the model's picks find nothing, only random ones can tell whether to stop, so they take every second turn.
    const isDry = goal === "find" && finds.length === WINDOW && !finds.some(({ deviant }) => deviant);
    const randomIsDue =
      (isDry && dealt.at(-1) !== "random") ||
      dealt.filter((source) => source === "random").length < Math.floor((dealt.length + 1) / RANDOM_EVERY);
    const pick = randomIsDue ? undefined : modelsChoice(book, goal, (caseIndex) => isFree(caseIds[caseIndex]));
    if (pick) return { case: caseIds[pick.caseIndex], source: goal, why: pick.why };
    const drawn = drawnFrom(caseIds, isFree, new Random(reviews.length));
    return drawn === undefined
      ? undefined
      : { case: drawn, source: "random", why: "drawn at random, to keep the estimates honest" };
  }
}

function whySent({ reviewer, source }: Entry): Pick<Turn, "source" | "why"> {
  return source === "alarm"
    ? { source, why: `sent by ${reviewer} after an alarm` }
    : { source: "referral", why: `sent by ${reviewer}` };
}

/** The study's own picks and, once a quick reviewer has used them up, the best of the rest by score alone. */
function modelsChoice(
  { analyst: { picks, current } }: ReviewedLog,
  goal: Goal,
  isFree: (caseIndex: number) => boolean,
): { caseIndex: number; why: string } | undefined {
  const pick = picks[goal].find(({ caseIndex }) => isFree(caseIndex));
  if (pick || !current) return pick;
  const { ranking, scores, model } = current;
  const belowThreshold = ranking.findIndex((caseIndex) => scores[caseIndex] < model.threshold);
  const nearThreshold = goal === "learn" ? ranking.subarray(Math.max(0, belowThreshold)).find(isFree) : undefined;
  const caseIndex = nearThreshold ?? ranking.find(isFree);
  if (caseIndex === undefined) return undefined;
  return { caseIndex, why: nearThreshold === undefined ? "the highest score that is left" : "the model is unsure" };
}

function drawnFrom(ids: readonly string[], isFree: (id: string) => boolean, random: Random): string | undefined {
  for (let attempt = 0; attempt < 50 && ids.length; attempt++) {
    const id = random.pick(ids);
    if (isFree(id)) return id;
  }
  return random.pick(ids.filter(isFree));
}
