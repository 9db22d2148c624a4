import { type ReactElement, useState } from "react";
import { thousands } from "../../src/core/words.ts";
import type { Imported } from "../../src/review/import-schemas.ts";
import { call } from "../common/api.ts";
import { Card, Notice } from "../common/parts.tsx";
import { useSession } from "./session.ts";
import { Doing, DropZone, upload, useWork } from "./uploads.tsx";

export function LabelsForm(): ReactElement {
  const { state, who, refresh } = useSession();
  const [text, setText] = useState("");
  const [imported, setImported] = useState<Imported>();
  const { doing, failure, run } = useWork();
  const add = (path: string, body: () => Promise<object>): void =>
    run("Adding", async () => {
      setImported(undefined);
      setImported(await call<Imported>(path, { ...(await body()), reviewer: who.reviewer }));
      setText("");
      await refresh();
    });
  const addFile = (file: File): void =>
    add("/api/labels", async () => ({
      ...(await upload(file, state.mostUploadBytes)),
      charset: state.log?.parts.at(-1)?.choices.charset,
    }));
  const undo = (): void =>
    run("Undoing", async () => {
      await call("/api/labels/undo", { ...imported, reviewer: who.reviewer });
      setImported(undefined);
      await refresh();
    });
  const { deviant, normal } = state.counts;
  return (
    <Card title="Known deviants" aside={`${thousands(deviant)} deviant and ${thousands(normal)} normal so far`}>
      <p className="faint">
        Three are enough for a first model. Without any, offpath starts with unusual cases. An import never overrules a
        reviewer.
      </p>
      <div className="pair">
        <textarea
          rows={4}
          aria-label="Ids of known deviants"
          placeholder="Paste case ids, one on a line or with commas between"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <DropZone label="Labels file" onFile={addFile}>
          <b>Or drop a file here</b>
          <span className="faint">a list of ids, or a table of case and label</span>
        </DropZone>
      </div>
      {failure && <Notice kind="error">{failure}</Notice>}
      {imported && (
        <Notice kind="done">
          Read {thousands(imported.deviant)} deviant and {thousands(imported.normal)} normal labels, of which{" "}
          {thousands(imported.added)} were new.
        </Notice>
      )}
      {imported?.notices.map((notice) => (
        <Notice key={notice} kind="warning">
          {notice}
        </Notice>
      ))}
      <div className="row">
        <button
          type="button"
          disabled={!text.trim() || !!doing}
          onClick={() => add("/api/labels/pasted", async () => ({ text }))}
        >
          Add these ids
        </button>
        {!!imported?.added && (
          <button type="button" onClick={undo}>
            Undo this import
          </button>
        )}
        <Doing>{doing}</Doing>
      </div>
    </Card>
  );
}
