import { type CasePlaces, casePlaces, type EventLog } from "../log/log.ts";
import { logNorms } from "../normality/profiles/log-norms.ts";
import type { Norms } from "../normality/profiles/usual.ts";
import { resemblanceIn } from "../normality/resemblance.ts";
import { viewOf } from "../view/case-view.ts";
import type { CaseView } from "../view/schema.ts";
import type { Retrainer } from "./retraining/retrainer.ts";
import { Scorings } from "./retraining/scorings.ts";
import type { CaseDetail } from "./schemas.ts";
import type { DecisionLog } from "./store/decision-log.ts";
import type { ReviewStore } from "./store/store.ts";

/** Of each label, the latest so many cases are compared, and the most similar few are shown. */
const SIMILAR = { compared: 1000, shown: 3, least: 0.1 };

/** The log under review, and what is worked out from it once. */
export class ReviewedLog {
  readonly log: EventLog;
  readonly retrainer: Retrainer;
  readonly places: CasePlaces;
  readonly scorings: Scorings;
  readonly #norms: Norms;
  readonly #resemblance: ReturnType<typeof resemblanceIn>;

  constructor(log: EventLog, retrainer: Retrainer, store: ReviewStore) {
    this.scorings = new Scorings(store);
    this.log = log;
    this.retrainer = retrainer;
    this.places = casePlaces(log);
    this.#norms = logNorms(log);
    this.#resemblance = resemblanceIn(log);
  }

  viewOf(caseIndex: number): CaseView {
    return viewOf(this.log, caseIndex, this.#norms, this.retrainer.current?.explaining);
  }

  similarTo(caseIndex: number, decisionLog: DecisionLog): CaseDetail["similar"] {
    const labelled: Record<"deviant" | "normal", number[]> = { deviant: [], normal: [] };
    for (const [id, { label }] of decisionLog.standings) {
      const other = label && this.places.get(id);
      if (label && other !== undefined && other !== caseIndex) labelled[label].push(other);
    }
    const closest = (["deviant", "normal"] as const).flatMap((label) => {
      const others = labelled[label].slice(-SIMILAR.compared);
      return this.#resemblance(caseIndex, others)
        .map((likeness, at) => ({ case: this.log.caseIds[others[at]], label, likeness }))
        .filter(({ likeness }) => likeness >= SIMILAR.least)
        .sort((a, b) => b.likeness - a.likeness)
        .slice(0, SIMILAR.shown);
    });
    return closest
      .sort((a, b) => b.likeness - a.likeness)
      .map((similar) => ({ ...similar, note: decisionLog.standingOf(similar.case).notes.at(-1) }));
  }
}
