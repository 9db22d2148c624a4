import type { ReactElement } from "react";
import { lasting, thousands } from "../../src/core/words.ts";
import type { Table } from "../../src/review/schemas.ts";
import { clockFor, scoreText } from "../../src/view/formats.ts";
import { Bar, keepInView } from "../common/parts.tsx";
import { linkTo } from "../common/route.ts";
import { Badges } from "./answering/case-detail.tsx";
import { useSession } from "./session.ts";

interface CasesTableProps {
  readonly rows: Table["rows"];
  readonly cursor: number;
  /** Left out for the second look, which has an order and a score of its own. */
  readonly sort?: { readonly sort: string; readonly order: string };
  readonly onSort: (sort: string) => void;
  readonly onOpen: (at: number) => void;
}

export function CasesTable({ rows, cursor, sort, onSort, onOpen }: CasesTableProps): ReactElement {
  const starts = rows.map(({ start, offset }) => ({ time: start, offset }));
  const clock = clockFor(useSession().state.log?.zone ?? "UTC", starts);
  const heading = (column: string, text: string, className?: string): ReactElement => {
    const direction = sort?.sort === column ? (sort.order === "up" ? "ascending" : "descending") : undefined;
    return (
      <th className={className} aria-sort={direction}>
        {sort ? (
          <button type="button" className="quiet sorter" onClick={() => onSort(column)}>
            {text} <span aria-hidden>{direction && (direction === "ascending" ? "↑" : "↓")}</span>
          </button>
        ) : (
          text
        )}
      </th>
    );
  };
  return (
    <div className="scroll">
      <table className="ruled rows">
        <thead>
          <tr>
            {heading("case", "Case")}
            {heading("score", sort ? "Score" : "Score without its label")}
            <th>Label</th>
            {heading("start", "Start")}
            {heading("duration", "Duration", "number")}
            {heading("events", "Events", "number")}
            <th>By</th>
            <th>Note</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => {
            const score = sort ? row.score : row.heldOut;
            return (
              <tr
                key={row.case}
                aria-current={at === cursor}
                ref={at === cursor ? keepInView : undefined}
                onClick={() => onOpen(at)}
              >
                <th scope="row" className="clipped">
                  <a href={linkTo("case", { id: row.case })}>{row.case}</a>
                </th>
                <td className="tight">
                  {sort && row.incomplete && score === 0 ? (
                    <span className="faint">incomplete, no verdict</span>
                  ) : (
                    score !== undefined && (
                      <>
                        {scoreText(score)} <Bar share={score} kind={sort && row.flagged ? "deviant" : ""} />{" "}
                        <span className="faint">{sort && row.flagged && "flagged"}</span>
                      </>
                    )
                  )}
                </td>
                <td className="tight">
                  <Badges {...row} />
                </td>
                <td className="tight faint">{clock.text(starts[at])}</td>
                <td className="number">{row.duration !== undefined && lasting(row.duration)}</td>
                <td className="number">{row.events !== undefined && thousands(row.events)}</td>
                <td className="clipped faint">{row.reviewer}</td>
                <td className="clipped" title={row.note}>
                  {row.note}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
