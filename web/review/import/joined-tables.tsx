import { type ReactElement, useRef } from "react";
import { counted, listed, thousands } from "../../../src/core/words.ts";
import type { Preview, Table } from "../../../src/review/import/import-schemas.ts";
import { Notice } from "../../common/parts.tsx";
import { inPageTerms } from "../../common/terms.ts";
import { Choice, DropZone, Uploading, useUpload, withCombinations } from "./uploads.tsx";

type Seen = Preview["tables"][number];
type Problem = NonNullable<Preview["codedProblem"]>;

interface JoinedTablesProps {
  readonly tables: readonly Table[];
  readonly preview: Preview;
  /** Whether the preview is of other tables or choices. */
  readonly stale: boolean;
  readonly refused: number;
  readonly onChange: (tables: Table[]) => void;
}

/** The place of the table that the preview's problem is about, or -1. */
export function refusedTable(tables: readonly Table[], { codedProblem, tables: seen }: Preview): number {
  const unjoined = seen.findIndex(({ fit }) => !fit);
  return unjoined >= 0 ? unjoined : tables.findIndex(({ name }) => name === codedProblem?.fields.file);
}

/** The tables whose columns are added to a log, each with its key and how well that fits. */
export function JoinedTables({ tables, preview, stale, refused, onChange }: JoinedTablesProps): ReactElement {
  const upload = useUpload((added) => onChange([...tables, ...added]));
  return (
    <section className="plan joins" aria-label="Joined tables">
      <h3>Joined tables</h3>
      {Array.from(tables.entries(), ([at, table]) => (
        <JoinedTable
          key={`${at} ${table.sha256}`}
          {...{ table, stale }}
          seen={preview.tables[at]}
          problem={at === refused ? preview.codedProblem : undefined}
          onChange={(changed) => onChange(changed ? tables.with(at, changed) : tables.toSpliced(at, 1))}
        />
      ))}
      <DropZone label="Table to join" multiple onFiles={upload.mutate}>
        <span>
          <b>Drop {tables.length ? "another" : "a"} table here</b>{" "}
          <span className="faint">to add its columns, such as those of orders, vendors or users</span>
        </span>
      </DropZone>
      <Uploading upload={upload} />
    </section>
  );
}

interface JoinedTableProps {
  readonly table: Table;
  readonly seen?: Seen;
  readonly problem?: Problem;
  readonly stale: boolean;
  /** Without a table, it is removed. */
  readonly onChange: (table?: Table) => void;
}

function JoinedTable({ table, seen, problem, stale, onChange }: JoinedTableProps): ReactElement {
  const { logColumns = [], columns = [], fit } = seen ?? {};
  const named = logColumns.find((name) => table.key === name || table.key?.startsWith(`${name}=`));
  const inLog = named ?? table.key?.split("=")[0];
  const inTable = table.key?.slice((inLog?.length ?? 0) + 1) || undefined;
  const setKey = (ofLog?: string, ofTable?: string): void =>
    onChange({ ...table, key: ofLog && (ofTable ? `${ofLog}=${ofTable}` : ofLog) });
  // Only a refusal lists the sheets, and they stay on offer after one is chosen.
  const { sheets } = Object.assign(useRef({ sheets: [] as string[] }).current, problem?.fields);
  return (
    <section className={`join ${stale ? "faint" : ""}`} aria-label={`Join of ${table.name}`}>
      <div className="row">
        <b>{table.name}</b>
        <button type="button" className="push" onClick={() => onChange()}>
          Remove
        </button>
      </div>
      <div className="fields">
        {(sheets.length > 0 || table.sheet) && (
          <Choice
            label="Sheet or table"
            options={sheets}
            value={table.sheet}
            onChange={(sheet) => onChange({ ...table, sheet })}
          />
        )}
        <Choice
          label="Key in the log"
          options={withCombinations(logColumns, inLog)}
          value={inLog}
          found={fit?.logKey}
          onChange={(name) => setKey(name)}
        />
        <Choice
          label="Key in the table"
          options={withCombinations(columns, inTable)}
          value={inTable}
          found={fit?.tableKey}
          onChange={(name) => setKey(inLog ?? fit?.logKey ?? name, name)}
        />
      </div>
      {fit && <Fit fit={fit} />}
      {problem && <Notice kind="error">{inTableTerms(problem)}</Notice>}
    </section>
  );
}

/** The command's remedy is a way to write an option. Here there are fields for that. */
function inTableTerms(problem: Problem): string {
  const isExample = (part: Problem["wording"][number]): boolean => typeof part === "object" && part.option === "join";
  if (!problem.wording.some(isExample)) return inPageTerms(problem);
  const before = inPageTerms({ wording: problem.wording.slice(0, problem.wording.findIndex(isExample)) });
  const told = before.slice(0, before.lastIndexOf(". ") + 1);
  if (problem.code === "repeated-key") return `${told} Remove the others, or choose a key of several columns above.`;
  return `${told} Choose ${problem.fields.sheets ? "one" : "the key"} above.`;
}

function Fit({ fit: { keys, unmatchedKeys, examples, columns } }: { fit: NonNullable<Seen["fit"]> }): ReactElement {
  const matched = keys - unmatchedKeys;
  const more = unmatchedKeys - examples.length;
  return (
    <dl className="changes">
      <div>
        <dt className="faint">Matched</dt>
        <dd>
          <meter value={matched} max={keys || 1} /> {Math.floor((100 * matched) / (keys || 1))}%, or{" "}
          {thousands(matched)} of the log's {counted(keys, "key")}
        </dd>
      </div>
      {unmatchedKeys > 0 && (
        <div>
          <dt className="faint">No row for</dt>
          <dd>
            {listed(examples)}
            {more > 0 && ` and ${thousands(more)} more`}
          </dd>
        </div>
      )}
      <div>
        <dt className="faint">New columns</dt>
        <dd>{columns.join(", ") || "none"}</dd>
      </div>
    </dl>
  );
}
