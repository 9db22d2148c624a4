import { ranked } from "../../core/arrays.ts";
import type { ReviewStore } from "../store/store.ts";
import type { Current } from "./retrainer.ts";

/** What one model made of all cases. */
export interface Scoring extends Pick<Current, "scores" | "ranking" | "heldOut"> {
  readonly version: number;
  readonly threshold: number;
}

interface Stored extends Pick<Scoring, "version" | "threshold"> {
  /** The bytes of the array, in base64. */
  readonly scores: string;
  readonly heldOut: [string, number][];
}

/** How many scorings are kept: as many as hold so many scores together, within these bounds. */
const KEPT = { scores: 4_000_000, least: 8, most: 100 };

/** The scores behind the lists that reviewers work through. They outlast their model, and a restart. */
export class Scorings {
  readonly #store: ReviewStore;
  /** The one that was used last, since a reader asks for page after page of it. */
  #recent?: Scoring;

  constructor(store: ReviewStore) {
    this.#store = store;
  }

  /** That of model `version`, if a list was made with it, and otherwise the current model's. Version 0 has none. */
  by(version: number | undefined, current: Current | undefined): Scoring | undefined {
    if (version === 0) return undefined;
    const kept = this.#kept(version ?? current?.round.version);
    // A model that was read from the store has no held-out scores until it has been trained again.
    const isBehind = kept?.version === current?.round.version && !kept?.heldOut.size && !!current?.heldOut.size;
    this.#recent = kept && !isBehind ? kept : current && this.#keep(current);
    return this.#recent;
  }

  #kept(version: number | undefined): Scoring | undefined {
    if (version === this.#recent?.version) return this.#recent;
    const stored = this.#store.recall<Stored>("scoring", this.#nameOf(version));
    if (!stored) return undefined;
    const scores = new Float64Array(new Uint8Array(Buffer.from(stored.scores, "base64")).buffer);
    return { ...stored, scores, ranking: ranked(scores), heldOut: new Map(stored.heldOut) };
  }

  #keep({ round: { version }, model: { threshold }, scores, ranking, heldOut }: Current): Scoring {
    const bytes = Buffer.from(scores.buffer, scores.byteOffset, scores.byteLength);
    const stored: Stored = { version, threshold, scores: bytes.toString("base64"), heldOut: [...heldOut] };
    const most = Math.min(KEPT.most, Math.max(KEPT.least, Math.floor(KEPT.scores / scores.length)));
    this.#store.remember("scoring", this.#nameOf(version), stored, most);
    return { version, threshold, scores, ranking, heldOut };
  }

  /** Scores go by the place of a case, so they fit only the log that they were made for. */
  #nameOf(version: number | undefined): string {
    return `${version} of ${this.#store.partsOf().map(({ id }) => id)}`;
  }
}
