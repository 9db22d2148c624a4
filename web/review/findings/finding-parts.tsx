import type { ReactElement } from "react";
import { counted, percent, thousands } from "../../../src/core/words.ts";
import type { Drawn, Filter, FindingSummary } from "../../../src/review/findings/finding-schemas.ts";
import { PAGE_ROWS } from "../../../src/review/findings/page-rows.ts";
import { adjust, rowIn, useRoute } from "../../common/route.ts";

export function useFilter(): Filter {
  const { column, value, from, to } = useRoute().query;
  return { column, value, from, to };
}

export function Standing({ source, change, decision }: FindingSummary): ReactElement {
  const words = new Set([source === "control" && source, change, decision]);
  return (
    <>
      {[...words].map(
        (word) =>
          word && (
            <span
              key={word}
              className={`badge ${word === "new" || word === "confirmed" ? "deviant" : word === "accepted" ? "normal" : ""}`}
            >
              {word}
            </span>
          ),
      )}
    </>
  );
}

export function sampleText({ deviant, normal, confirmed }: Drawn["sample"]): string {
  if (!confirmed) return "No case has been drawn and answered yet.";
  return `${deviant} of ${counted(deviant + normal, "drawn case")} deviant: likely ${percent(confirmed.low)} to ${percent(confirmed.high)} of all.`;
}

export function Pager({ total }: { total: number }): ReactElement {
  const { page, query } = useRoute();
  const offset = rowIn(query);
  return (
    <span className="row">
      {total > PAGE_ROWS && `${thousands(offset + 1)} to ${thousands(Math.min(total, offset + PAGE_ROWS))} of `}
      {counted(total, "case")}
      <button type="button" disabled={!offset} onClick={() => adjust(page, { row: offset - PAGE_ROWS })}>
        Previous
      </button>
      <button
        type="button"
        disabled={offset + PAGE_ROWS >= total}
        onClick={() => adjust(page, { row: offset + PAGE_ROWS })}
      >
        Next
      </button>
    </span>
  );
}
