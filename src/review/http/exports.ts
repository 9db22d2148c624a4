import { NotFound } from "../../core/errors.ts";
import { csvCell, scoreCell } from "../../core/files/csv-cell.ts";
import { caseLength } from "../../log/log.ts";
import { verdictOf } from "../../model/model.ts";
import { NO_MODEL } from "../../view/formats.ts";
import { filesOf } from "../import/part-files.ts";
import type { Current } from "../retraining/retrainer.ts";
import type { ReviewService } from "../review-service.ts";

/** Beside every flagged case, so many of the highest scores get reasons. Below them reasons are noise, and slow. */
const EXPLAINED = 5000;
const REASONS = 3;

export function neededModel(service: ReviewService): Current {
  const { current } = service.neededLog().retrainer;
  if (current) return current;
  throw new NotFound("no-model", `${NO_MODEL} Training also takes a moment.`);
}

/** Every case, the highest score first, by the model of the moment when the export began. */
export function* scoreLines(
  service: ReviewService,
  { model, ranking, scores, explaining }: Current,
): Generator<string> {
  const { log, encoder, explainer } = explaining;
  yield "case,score,verdict,label,reason_1,reason_2,reason_3\n";
  for (const [rank, caseIndex] of ranking.entries()) {
    const [id, verdict] = [log.caseIds[caseIndex], verdictOf(model, scores[caseIndex])];
    const reasons: string[] = new Array(REASONS).fill("");
    if (rank < EXPLAINED || verdict === "deviant") {
      const weighed = explainer.weighCase(encoder, caseIndex, caseLength(log, caseIndex));
      for (const [at, text] of explainer.raisingTexts(weighed, REASONS).entries()) reasons[at] = csvCell(text);
    }
    yield `${[csvCell(id), scoreCell(scores[caseIndex]), verdict, service.decisionLog.standingOf(id).label, ...reasons].join(",")}\n`;
  }
}

export function* historyLines({ store, decisionLog }: ReviewService): Generator<string> {
  yield "entry,time,reviewer,case,action,source,note,undoes,undone,score,model,model_sha256,log_sha256\n";
  for (const entry of store.entries.slice()) {
    const { id, at, reviewer, action, source, note = "", undoes, finding, score, model, edition = 0 } = entry;
    const cells = [
      ...[
        id,
        at,
        csvCell(reviewer),
        csvCell(finding ? `Finding ${finding.id}: ${finding.title}` : entry.case),
        action,
        source,
        csvCell(note || (finding?.rule ?? "")),
        undoes,
      ],
      decisionLog.isUndone(entry) ? "yes" : "",
      score === undefined ? "" : scoreCell(score),
      model,
      store.rounds[(model ?? 0) - 1]?.sha256,
      filesOf(store.partsOf(edition))
        .map(({ sha256 }) => sha256)
        .join(" "),
    ];
    yield `${cells.join(",")}\n`;
  }
}
