import { type ReactElement, useState } from "react";
import { counted } from "../../../src/core/words.ts";
import type { Edition, LogFile } from "../../../src/review/import/import-schemas.ts";
import { filesOf, partName } from "../../../src/review/import/part-files.ts";
import { call } from "../../common/api.ts";
import { Card, Page } from "../../common/parts.tsx";
import { go } from "../../common/route.ts";
import { homePage, useSession } from "../session.ts";
import { ImportHistoryCard } from "./import-history.tsx";
import { LabelsForm } from "./labels-form.tsx";
import { LogForm } from "./log-form.tsx";
import { DropZone, gigabytes, Uploading, useUpload } from "./uploads.tsx";
import "./imports.css";

export function DataPage(): ReactElement {
  const { state } = useSession();
  const { log, mostUploadBytes, counts } = state;
  const [file, setFile] = useState<LogFile>();
  const upload = useUpload(async ([first, ...more]) => {
    // A new file is joined to the tables of the one before, until the user takes them away.
    const parts = log?.parts.toSorted((a, b) => b.id - a.id) ?? [];
    const tables = (parts.find(({ sha256 }) => sha256 === first.sha256) ?? parts[0])?.tables;
    const files = { ...first, more: more.length ? more : undefined, tables };
    setFile({ ...files, choices: await call("/api/choices", files) });
  });
  const take = (dropped: File[]): void => {
    go("data");
    upload.mutate(dropped);
  };
  return (
    <Page>
      <div className="stack narrow">
        <div className="row">
          <h1>{log ? "Data" : "Start with an event log"}</h1>
          {log && !file && (
            <button type="button" className="primary push" onClick={() => go(homePage(state))}>
              {counts.reviews ? "Go on reviewing" : "Start reviewing"}
            </button>
          )}
        </div>
        {file ? (
          <LogForm file={file} onDone={() => setFile(undefined)} />
        ) : (
          <>
            {log && <LabelsForm />}
            <Card title="Event log" aside={log && `${counted(log.cases, "case")}, ${counted(log.events, "event")}`}>
              {log?.parts.map((part) => (
                <Part key={part.id} part={part} onOpen={setFile} />
              ))}
              <DropZone label="Log file" multiple onFiles={take}>
                <b>Drop {log ? "a newer" : "a"} log here, or choose its files</b>
                <span className="faint">
                  XES, CSV, Excel, Parquet, SQLite or OCEL, up to {gigabytes(mostUploadBytes)} each. Several files, one
                  a month or one a step, are read as one log. They go to this offpath and nowhere else.
                </span>
              </DropZone>
              <Uploading upload={upload} />
            </Card>
            <ImportHistoryCard />
          </>
        )}
      </div>
    </Page>
  );
}

function Part({ part, onOpen }: { part: Edition; onOpen: (file: LogFile) => void }): ReactElement {
  const { name, sha256, choices, more, tables, snapshotOf, at } = part;
  const hash = (digits: string): ReactElement => <code title={digits}>{digits.slice(0, 12)}…</code>;
  const open = (): void => onOpen({ name, sha256, choices, more, tables, snapshotOf });
  const files = filesOf([part]);
  return (
    <div>
      <p className="row">
        <b>{partName(part)}</b>
        <span className="faint">
          loaded {at.slice(0, 10)}
          {files.length === 1 && <>, SHA-256 {hash(sha256)}</>}
        </span>
        <button type="button" className="push" onClick={open}>
          Check the columns
        </button>
        <button type="button" onClick={open}>
          Join a table
        </button>
      </p>
      {snapshotOf && <p className="faint">The rows of {snapshotOf}, as they were on that day.</p>}
      {files.length > 1 && (
        <ul className="part-files faint">
          {files.map((file) => (
            <li key={file.role + file.sha256}>
              {file.name}, {file.role === "log" ? "events" : "joined table"}, SHA-256 {hash(file.sha256)}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
