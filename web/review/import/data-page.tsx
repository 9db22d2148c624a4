import { type ReactElement, useState } from "react";
import { counted } from "../../../src/core/words.ts";
import type { LogFile } from "../../../src/review/import/import-schemas.ts";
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
  const upload = useUpload(async (stored) => setFile({ ...stored, choices: await call("/api/choices", stored) }));
  const take = (dropped: File): void => {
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
              {log?.parts.map(({ id, name, sha256, choices, at }) => (
                <p key={id} className="row">
                  <b>{name}</b>
                  <span className="faint">
                    loaded {at.slice(0, 10)}, SHA-256 <code title={sha256}>{sha256.slice(0, 12)}…</code>
                  </span>
                  <button type="button" className="push" onClick={() => setFile({ name, sha256, choices })}>
                    Check the columns
                  </button>
                </p>
              ))}
              <DropZone label="Log file" onFile={take}>
                <b>Drop {log ? "a newer" : "a"} log here, or choose a file</b>
                <span className="faint">
                  XES, CSV, Excel or Parquet, gzipped or not, up to {gigabytes(mostUploadBytes)}. It goes to this
                  offpath and nowhere else.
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
