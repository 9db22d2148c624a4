import { NotFound } from "../../core/errors.ts";
import { csvCell, scoreCell, scoreDecimals } from "../../core/files/csv-cell.ts";
import { ByteText } from "../../core/tables/byte-text.ts";
import { caseLength } from "../../log/log.ts";
import { verdictOf } from "../../model/model.ts";
import { NO_MODEL } from "../../view/formats.ts";
import { filesOf } from "../import/part-files.ts";
import type { Current } from "../retraining/retrainer.ts";
import type { ReviewService } from "../review-service.ts";

/** Beside every flagged case, so many of the highest scores get reasons. Below them reasons are noise, and slow. */
const EXPLAINED = 5000;
const REASONS = 3;
const NO_REASONS = ",".repeat(REASONS);
/** The milliseconds for which other requests wait while a piece is made. */
const PIECE_MS = 4;

export function neededModel(service: ReviewService): Current {
  const { current } = service.neededLog().retrainer;
  if (current) return current;
  throw new NotFound("no-model", `${NO_MODEL} Training also takes a moment.`);
}

/** Every case, the highest score first, by the model of the moment when the export began. Each piece is quickly made. */
export function* scorePieces(
  { decisionLog }: ReviewService,
  { model, ranking, scores, explaining }: Current,
): Generator<Uint8Array> {
  const { log, encoder, explainer } = explaining;
  const out = new ByteText(1 << 18);
  const writeReasons = (caseIndex: number): void => {
    const weighed = explainer.weighCase(encoder, caseIndex, caseLength(log, caseIndex));
    const texts = explainer.raisingTexts(weighed, REASONS);
    for (let at = 0; at < REASONS; at++) out.text(`,${csvCell(texts[at] ?? "")}`);
  };
  /** Returns whether the row has reasons. */
  const writeRow = (rank: number): boolean => {
    const caseIndex = ranking[rank];
    const [id, score] = [log.caseIds[caseIndex], scores[caseIndex]];
    const verdict = verdictOf(model, score);
    const isExplained = rank < EXPLAINED || verdict === "deviant";
    out.text(csvCell(id));
    out.text(",");
    out.fixed(score, scoreDecimals(score));
    out.text(",");
    out.text(verdict);
    out.text(",");
    out.text(decisionLog.standingOf(id).label ?? "");
    if (isExplained) writeReasons(caseIndex);
    else out.text(NO_REASONS);
    out.text("\n");
    return isExplained;
  };
  out.text("case,score,verdict,label,reason_1,reason_2,reason_3\n");
  for (let rank = 0; rank < ranking.length; ) {
    yield out.take();
    const until = performance.now() + PIECE_MS;
    // A look at the clock costs as much as a row without reasons.
    for (let isDue = false; rank < ranking.length && !isDue; rank++)
      isDue = (writeRow(rank) || rank % 256 === 0) && performance.now() > until;
  }
  yield out.take();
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
