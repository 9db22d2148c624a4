import type { ReactElement } from "react";
import { counted, percent, thousands } from "../../../src/core/words.ts";
import type { Drawn, Filter, FindingSummary } from "../../../src/review/findings/finding-schemas.ts";
import { PAGE_ROWS } from "../../../src/review/findings/page-rows.ts";
import { adjust, rowIn, useRoute } from "../../common/route.ts";

export function useFilter(): Filter {
  const { column, value, from, to } = useRoute().query;
  return { column, value, from, to };
}

/** Empty if the filter lets every case pass. */
export function filterText({ column, value, from, to }: Filter): string {
  return [column && value && `${column} ${value}`, from && `from ${from}`, to && `up to ${to}`]
    .filter(Boolean)
    .join(" ");
}

export function timeText(time: string | null): string | undefined {
  return time?.slice(0, 16).replace("T", " ");
}

const BADGE_KINDS: Record<string, string> = {
  new: "new",
  "not tested": "new",
  confirmed: "deviant",
  accepted: "normal",
  kept: "normal",
};

export function Standing({ source, change, decision, cases, problem }: FindingSummary): ReactElement {
  const result = !cases && (problem ? "not tested" : "kept");
  const words = [...new Set([source === "control" && source, result, change, decision])].filter(Boolean) as string[];
  return (
    <>
      {words.map((word) => (
        <span key={word} className={`badge ${BADGE_KINDS[word] ?? ""}`}>
          {word}
        </span>
      ))}
    </>
  );
}

/** The share of a finding's cases that is deviant, by those drawn at random. */
export function ConfirmedShare({ deviant, normal, confirmed }: Drawn["sample"]): ReactElement {
  if (!confirmed) return <span className="faint">No case has been drawn and answered yet.</span>;
  const { share, low, high } = confirmed;
  return (
    <span className="row" title="A 95% interval">
      <span className="interval" aria-hidden>
        <span style={{ left: `${100 * low}%`, right: `${100 * (1 - high)}%` }} />
        <i style={{ left: `${100 * share}%` }} />
      </span>
      <span>
        <b>
          {deviant} of {counted(deviant + normal, "drawn case")} deviant
        </b>
        : likely {percent(low)} to {percent(high)} of all.
      </span>
    </span>
  );
}

/** A bar for each period. */
export function Bars({ counts, titles }: { counts: readonly number[]; titles?: readonly string[] }): ReactElement {
  const most = Math.max(1, ...counts);
  return (
    <span className={titles ? "trend" : "trend small"}>
      {counts.map((count, period) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the place of a bar is its period
        <span key={period} title={titles?.[period]}>
          {count > 0 && <i style={{ height: `${(100 * count) / most}%` }} />}
        </span>
      ))}
    </span>
  );
}

export function Pager({ total }: { total: number }): ReactElement {
  const { page, query } = useRoute();
  const offset = rowIn(query);
  if (total <= PAGE_ROWS && !offset) return <>{counted(total, "case")}</>;
  const turn = (row: number): void => adjust(page, { row: Math.max(0, row) });
  return (
    <span className="row">
      {thousands(Math.min(total, offset + 1))} to {thousands(Math.min(total, offset + PAGE_ROWS))} of{" "}
      {counted(total, "case")}
      <button type="button" disabled={!offset} onClick={() => turn(offset - PAGE_ROWS)}>
        Previous
      </button>
      <button type="button" disabled={offset + PAGE_ROWS >= total} onClick={() => turn(offset + PAGE_ROWS)}>
        Next
      </button>
    </span>
  );
}
