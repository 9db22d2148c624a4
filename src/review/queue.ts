import type { Goal } from "../active/picks.ts";
import { Random } from "../core/random.ts";
import { WINDOW } from "./insights/advice.ts";
import { nextPick } from "./pick-order.ts";
import type { QueuedPick } from "./retraining/training-result.ts";
import type { ReviewedLog } from "./reviewed-log.ts";
import type { Entry, PickKind, Source } from "./schemas.ts";
import type { DecisionLog } from "./store/decision-log.ts";
import type { ReviewStore } from "./store/store.ts";

export interface Turn {
  readonly case: string;
  readonly source: Exclude<Source, "import">;
  readonly kind?: PickKind;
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
  readonly #decisionLog: DecisionLog;
  readonly #store: ReviewStore;
  readonly #held: Map<string, Hold>;

  constructor(decisionLog: DecisionLog, store: ReviewStore) {
    this.#decisionLog = decisionLog;
    this.#store = store;
    this.#held = new Map(store.recall<[string, Hold][]>("queue", "held"));
  }

  next(holder: string, goal: Goal, reviewed: ReviewedLog | undefined): Turn | undefined {
    for (const [other, { case: id, until }] of this.#held) {
      const exists = reviewed?.places.has(id) || this.#decisionLog.standings.has(id);
      if (!exists || !this.#isOpen(id) || (other !== holder && until < Date.now())) this.#held.delete(other);
    }
    const current = this.#held.get(holder);
    this.#held.delete(holder);
    // A switch of goals gives another case, but must not be a way around a random one.
    const keeps = current && (current.isUndone || current.source !== (goal === "find" ? "learn" : "find"));
    const turn = keeps ? current : this.#choose(holder, goal, reviewed);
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
    const { label, postponed } = this.#decisionLog.standingOf(id);
    return !label && !postponed;
  }

  #choose(holder: string, goal: Goal, reviewed: ReviewedLog | undefined): Turn | undefined {
    const held = [...this.#held.values()];
    const isFree = (id: string): boolean => this.#isOpen(id) && !held.some((turn) => turn.case === id);
    for (const [id, { referral }] of this.#decisionLog.standings)
      if (referral && isFree(id)) return { case: id, ...whySent(referral) };
    if (!reviewed) return undefined;
    const { caseIds } = reviewed.log;
    const reviews = this.#decisionLog.reviews();
    const sources = [...reviews.map(({ entry }) => entry), ...held].map(({ source }) => source);
    const offered = sources.filter((source) => source === "find" || source === "learn" || source === "random");
    const finds = reviews.filter(({ entry }) => entry.source === "find").slice(-WINDOW);
    // Once the model's picks find nothing, only random ones can tell whether to stop, so they take every second turn.
    const findsNothing = goal === "find" && finds.length === WINDOW && !finds.some(({ deviant }) => deviant);
    const randomIsDue =
      (findsNothing && offered.at(-1) !== "random") ||
      offered.filter((source) => source === "random").length < Math.floor((offered.length + 1) / RANDOM_EVERY);
    // Each holder gets both kinds in turn, whatever the others do.
    const served = reviews.flatMap(({ entry }) => ((entry.holder ?? entry.reviewer) === holder && entry.kind) || []);
    const pick = randomIsDue
      ? undefined
      : modelsChoice(reviewed, goal, served, (caseIndex) => isFree(caseIds[caseIndex]));
    if (pick) return { case: caseIds[pick.caseIndex], source: goal, kind: pick.kind, why: pick.why };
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

/** The picks of the latest training and, once a quick reviewer has used them up, the best of the rest by score alone. */
function modelsChoice(
  { retrainer: { picks, current } }: ReviewedLog,
  goal: Goal,
  served: readonly PickKind[],
  isFree: (caseIndex: number) => boolean,
): QueuedPick | undefined {
  const pick = nextPick(picks[goal], ({ caseIndex }) => isFree(caseIndex), served);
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
