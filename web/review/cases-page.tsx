import { type ReactElement, useEffect, useRef, useState } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import type { Table, TableRequest } from "../../src/review/schemas.ts";
import { type Query, withQuery } from "../common/api.ts";
import { Empty, Notice, Page, Switch, Waiting } from "../common/parts.tsx";
import { adjust, go, rowIn, useRoute } from "../common/route.ts";
import { useAnswer } from "../common/use-answer.ts";
import { useKeys } from "../common/use-keys.ts";
import { CasesTable } from "./cases-table.tsx";
import { useSession } from "./session.ts";

const ROWS = 50;
const FILTERS: Record<TableRequest["filter"], readonly [name: string, meaning: string]> = {
  all: ["All", "Every case in the log."],
  flagged: ["Flagged", "Cases without a label that the model flags as unusual or as likely deviant."],
  unlabelled: ["Unlabelled", "Cases without a label."],
  deviant: ["Deviant", "Cases labelled deviant."],
  normal: ["Normal", "Cases labelled normal."],
  postponed: ["Postponed", "Cases that were put aside. They stay out of the queue until they get a label."],
  doubted: [
    "Second look",
    "Labels that a model trained without them disagrees with, the strongest first. The label stands unless you change it.",
  ],
  disputed: [
    "Disputed",
    "Cases on which reviewers differ. The latest answer counts, and that of a third reviewer settles it.",
  ],
  changed: ["Changed", "Cases that have gained events since they were labelled."],
  gone: ["Not in the log", "Cases with a history that the log lacks. Their labels are kept."],
};

export function CasesPage(): ReactElement {
  const { state } = useSession();
  const { query } = useRoute();
  const { search = "", sort = "score", order = "down", asOf } = query;
  const filter = Object.hasOwn(FILTERS, query.filter ?? "") ? (query.filter as TableRequest["filter"]) : "all";
  const cursor = rowIn(query);
  const offset = cursor - (cursor % ROWS);
  const [updates, setUpdates] = useState(0);
  const wanted = { search, filter, sort, order, offset, limit: ROWS };
  const answer = useAnswer<Table>(withQuery("/api/cases", { ...wanted, asOf }), {
    // `asOf` comes from the first answer, so it is no reason to ask again.
    identity: [wanted, updates],
    version: `${state.model?.version} ${JSON.stringify(state.counts)}`,
  });
  const { data: table, stale } = answer;
  const { total = 0, rows = [], offset: first = 0 } = table ?? {};
  const field = useRef<HTMLInputElement>(null);
  const change = (changes: Query): void => {
    setUpdates((count) => count + 1);
    adjust("cases", { row: undefined, asOf: undefined, ...changes });
  };
  const moveTo = (row: number): void => adjust("cases", { row: Math.max(0, table ? Math.min(total - 1, row) : row) });
  const openAt = (at: number): void => {
    if (table?.offset !== offset || !rows[at]) return;
    moveTo(offset + at);
    go("case", { id: rows[at].case });
  };
  const [down, up] = [1, -1].map((step) => (): void => {
    // Enter now opens the row, instead of pressing the button that was used last.
    document.querySelector("main")?.focus();
    moveTo(cursor + step);
  });
  useEffect(() => {
    if (stale || !table) return;
    // If answers and new models changed the list, a reviewer who works down it would skip cases.
    if (table.asOf !== asOf) adjust("cases", { asOf: table.asOf });
    if (total && !rows.length) moveTo(total - 1);
  });
  useKeys({
    "/": () => field.current?.focus(),
    j: down,
    arrowdown: down,
    k: up,
    arrowup: up,
    enter: () => openAt(cursor - offset),
  });
  const onSort = (column: string): void =>
    change({
      sort: column,
      order: column === sort ? (order === "up" ? "down" : "up") : column === "case" ? "up" : "down",
    });
  return (
    <Page>
      <div className="stack">
        <div className="row">
          <h1 className="unseen">Cases</h1>
          <input
            ref={field}
            type="search"
            className="search"
            aria-label="Search"
            placeholder="Id, activity, value or note ( / )"
            maxLength={200}
            value={search}
            onChange={(event) => change({ search: event.target.value })}
            onKeyDown={(event) => event.key === "Enter" && field.current?.blur()}
          />
          <Switch
            label="Filter"
            options={Object.entries(FILTERS).map(([value, [name]]) => [value, name] as const)}
            value={filter}
            onChange={(chosen) => change({ filter: chosen })}
          />
        </div>
        {table && answer.error && <Notice kind="error">{answer.error}</Notice>}
        <div className="card" aria-busy={stale}>
          <header>
            <span className="faint">{FILTERS[filter][1]}</span>
            <span className="row">
              {table && table.asOf !== table.latest && (
                <button type="button" title="There are newer answers or scores" onClick={() => change({})}>
                  Update the list
                </button>
              )}
              <span role="status">
                {total > ROWS && `${thousands(first + 1)} to ${thousands(first + rows.length)} of `}
                {counted(total, "case")}
              </span>
              <button type="button" disabled={!offset} onClick={() => moveTo(offset - ROWS)}>
                Previous
              </button>
              <button type="button" disabled={offset + ROWS >= total} onClick={() => moveTo(offset + ROWS)}>
                Next
              </button>
            </span>
          </header>
          {!table ? (
            <Waiting answer={answer}>Listing the cases</Waiting>
          ) : rows.length ? (
            <CasesTable
              rows={rows}
              cursor={cursor - first}
              sort={filter === "doubted" ? undefined : { sort, order }}
              onSort={onSort}
              onOpen={openAt}
            />
          ) : (
            <Empty title="No such cases">{search && <p>Nothing here holds “{search}”.</p>}</Empty>
          )}
        </div>
      </div>
    </Page>
  );
}
