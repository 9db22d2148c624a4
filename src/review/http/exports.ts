import { NotFound } from "../../core/errors.ts";
import { csvCell, scoreCell, scoreDecimals } from "../../core/files/csv-cell.ts";
import { ByteText } from "../../core/tables/byte-text.ts";
import { verdictOf } from "../../model/model.ts";
import { NO_MODEL } from "../../view/formats.ts";
import { filesOf } from "../import/part-files.ts";
import { REASONS } from "../retraining/reason-cells.ts";
import type { Current } from "../retraining/retrainer.ts";
import type { ReviewService } from "../review-service.ts";
import { ExportReasons } from "./export-reasons.ts";

/** Beside every flagged case, so many of the highest scores get reasons. Below them reasons are noise, and slow. */
const EXPLAINED = 5000;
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
  { decisionLog, store }: ReviewService,
  { model, ranking, scores, explaining }: Current,
): Generator<Uint8Array> {
  const [out, { closedBy }] = [new ByteText(1 << 18), store.choices];
  out.text("case,score,verdict,label,reason_1,reason_2,reason_3\n");
  yield out.take();
  let explained = Math.min(EXPLAINED, ranking.length);
  while (explained < ranking.length && verdictOf(model, scores[ranking[explained]]) === "deviant") explained++;
  const reasons = new ExportReasons(explaining, ranking.subarray(0, explained), closedBy);
  const writeRow = (rank: number): void => {
    const [id, score] = [explaining.log.caseIds[ranking[rank]], scores[ranking[rank]]];
    out.text(csvCell(id));
    out.text(",");
    out.fixed(score, scoreDecimals(score));
    out.text(",");
    out.text(verdictOf(model, score));
    out.text(",");
    out.text(decisionLog.standingOf(id).label ?? "");
    out.text(rank < explained ? reasons.cellsAt(rank) : NO_REASONS);
    out.text("\n");
  };
  try {
    for (let rank = 0; rank < ranking.length; ) {
      const until = performance.now() + PIECE_MS;
      // A look at the clock costs as much as a row without reasons.
      do writeRow(rank++);
      while (rank < ranking.length && ((rank > explained && rank % 256) || performance.now() < until));
      yield out.take();
    }
  } finally {
    reasons.close();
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
