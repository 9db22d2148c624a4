import { once } from "../../core/once.ts";
import type { Conclusion } from "../../findings/finding.ts";
import type { CaseLabel } from "../../labels/labels.ts";
import { controlLine } from "../../rules/controls/control-file.ts";
import type { CaseView } from "../../view/schema.ts";
import type { Entry } from "../schemas.ts";
import type { ReviewStore } from "./store.ts";

type Verdict = "deviant" | "normal";

/** Where a case stands after all entries that were not undone. */
export interface Standing {
  readonly label?: Verdict;
  /** The entry that gave the label: the latest by a reviewer, or else the latest import. */
  readonly decision?: Entry;
  /** The first answer to an unlabelled case, which is what a review was spent on. */
  readonly firstAnswer?: Entry;
  readonly postponed: boolean;
  /** Whether the latest answers of two reviewers differ, and no third has settled it. */
  readonly disputed: boolean;
  readonly referral?: Entry;
  readonly notes: readonly string[];
}

const UNTOUCHED: Standing = { postponed: false, disputed: false, notes: [] };

function isVerdict(action: Entry["action"]): action is Verdict {
  return action === "deviant" || action === "normal";
}

/** A case that a reviewer looks up against the model's verdict was known from elsewhere, like an imported one. */
function wasPicked({ source, verdict, action }: Entry): boolean {
  return source !== "table" || verdict === "deviant" || action === "normal";
}

function standingAfter(entries: readonly Entry[]): Standing {
  const answers = new Map<string, Verdict>();
  const standing: { -readonly [Key in keyof Standing]: Standing[Key] } = { ...UNTOUCHED };
  const isSplit = (): boolean => new Set(answers.values()).size > 1;
  let answered = false;
  const notes: string[] = [];
  for (const entry of entries) {
    const { action, source, reviewer, note } = entry;
    if (note && source !== "import") notes.push(note);
    if (action === "refer") Object.assign(standing, { referral: entry, postponed: false });
    if (action === "postpone") standing.postponed = !standing.label;
    if (!(isVerdict(action) || action === "clear") || (answered && source === "import")) continue;
    const label = isVerdict(action) ? action : undefined;
    if (source !== "import") {
      answered = true;
      if (!label || (isSplit() && !answers.has(reviewer))) answers.clear();
      if (label) answers.set(reviewer, label);
      standing.firstAnswer = label && (standing.label ? standing.firstAnswer : entry);
    }
    Object.assign(standing, { label, decision: entry, postponed: false });
  }
  standing.disputed = isSplit();
  if (notes.length) standing.notes = notes;
  return standing;
}

/** What the entries of a store add up to. */
export class DecisionLog {
  readonly standings = new Map<string, Standing>();
  readonly #store: ReviewStore;
  readonly #byCase = new Map<string, Entry[]>();
  readonly #aboutFindings: Entry[] = [];
  readonly #byKey = new Map<string, Entry>();
  /** For each entry that was taken back, the one that did so. */
  readonly #undoneBy = new Map<number, number>();

  constructor(store: ReviewStore) {
    this.#store = store;
    this.takeIn(store.entries);
  }

  /** Returns once the entries are on disk. */
  append(drafts: readonly Omit<Entry, "id" | "at">[], evidence?: CaseView): Entry[] {
    const added = this.#store.addEntries(drafts, evidence);
    this.takeIn(added);
    return added;
  }

  standingOf(id: string): Standing {
    return this.standings.get(id) ?? UNTOUCHED;
  }

  get lastEntry(): number {
    return this.#store.entries.length;
  }

  /** The standings when `entry` was the last one. */
  standingsAt(entry: number): ReadonlyMap<string, Standing> {
    const later = this.#store.entries.slice(entry).filter(({ finding }) => !finding);
    if (!later.length) return this.standings;
    const standings = new Map(this.standings);
    for (const id of new Set(later.map((laterEntry) => laterEntry.case))) {
      if (this.historyOf(id)[0].id <= entry) standings.set(id, this.#standingAt(id, entry));
      else standings.delete(id);
    }
    return standings;
  }

  historyOf(id: string): readonly Entry[] {
    return this.#byCase.get(id) ?? [];
  }

  isUndone({ id }: Entry): boolean {
    return this.#undoneBy.has(id);
  }

  withKey(key: string | undefined): Entry | undefined {
    return key === undefined ? undefined : this.#byKey.get(key);
  }

  /** The latest entry that a reviewer can take back, among those that pass. */
  latestOf(passes: (entry: Entry) => boolean): Entry | undefined {
    return this.#store.entries.findLast(
      (entry) =>
        passes(entry) &&
        entry.source !== "import" &&
        entry.action !== "undo" &&
        entry.action !== "refer" &&
        !this.isUndone(entry),
    );
  }

  labels(): (CaseLabel & { label: Verdict })[] {
    return [...this.standings].flatMap(([id, { label, decision, firstAnswer }]) =>
      label
        ? {
            case: id,
            label,
            decidedEvent: decision?.decidedEvent,
            picked: firstAnswer ? wasPicked(firstAnswer) : decision?.picked,
          }
        : [],
    );
  }

  postponed(): string[] {
    return [...this.standings].flatMap(([id, { postponed }]) => (postponed ? id : []));
  }

  /** The latest conclusion on each finding, unless it was reopened. */
  conclusions(): Conclusion[] {
    const latest = new Map<string, Omit<Conclusion, "id">>();
    for (const { finding, action, note = "", reviewer: author, at: time } of this.#standingAboutFindings()) {
      const { id = "", from = "" } = finding ?? {};
      const taken = action === "save" && latest.get(from);
      if (taken) latest.set(id, taken);
      if (action === "reopen") latest.delete(id);
      if (action === "confirm" || action === "accept")
        latest.set(id, { decision: action === "accept" ? "accepted" : "confirmed", note, author, time });
    }
    return [...latest].map(([id, conclusion]) => ({ id, ...conclusion }));
  }

  /** The controls that were saved and not removed, by their ids. */
  savedControls(): Map<string, { readonly title: string; readonly rule: string }> {
    const controls = new Map<string, { title: string; rule: string }>();
    for (const { finding, action } of this.#standingAboutFindings()) {
      if (action === "save" && finding?.rule) controls.set(finding.id, { title: finding.title, rule: finding.rule });
      if (action === "remove" && finding) controls.delete(finding.id);
    }
    return controls;
  }

  /** The same as the text of a controls file. */
  controls(): string | undefined {
    const lines = [...this.savedControls().values()].map(({ title, rule }) => controlLine({ name: title, rule }));
    return lines.length ? `${lines.join("\n")}\n` : undefined;
  }

  /** The entries about a finding and, for a control, about the finding that it was saved from. */
  historyOfFinding(id: string): Entry[] {
    const sources = this.#aboutFindings.flatMap(({ finding }) => (finding?.id === id && finding.from) || []);
    return this.#aboutFindings.filter(({ finding }) => finding && [id, ...sources].includes(finding.id));
  }

  /** The reviews that were spent, in their order, each with the label that its case has now. */
  reviews(): { entry: Entry; deviant: boolean }[] {
    const reviews: { entry: Entry; deviant: boolean }[] = [];
    for (const { firstAnswer, label } of this.standings.values())
      if (firstAnswer) reviews.push({ entry: firstAnswer, deviant: label === "deviant" });
    return reviews.sort((a, b) => a.entry.id - b.entry.id);
  }

  /** For entries that the store has just taken. */
  takeIn(entries: readonly Entry[]): void {
    for (const entry of entries) {
      if (entry.finding) this.#aboutFindings.push(entry);
      else once(this.#byCase, entry.case, (): Entry[] => []).push(entry);
      if (entry.key !== undefined) this.#byKey.set(entry.key, entry);
      if (entry.undoes !== undefined) this.#undoneBy.set(entry.undoes, entry.id);
    }
    for (const id of new Set(entries.flatMap((entry) => (entry.finding ? [] : entry.case))))
      this.standings.set(id, this.#standingAt(id, this.lastEntry));
  }

  #standingAboutFindings(): Entry[] {
    return this.#aboutFindings.filter((entry) => !this.isUndone(entry));
  }

  #standingAt(id: string, entry: number): Standing {
    const counts = (candidate: Entry): boolean =>
      candidate.id <= entry && (this.#undoneBy.get(candidate.id) ?? Infinity) > entry;
    return standingAfter(this.historyOf(id).filter(counts));
  }
}
