import { type ReactElement, useState } from "react";
import { thousands } from "../../../src/core/words.ts";
import type { ImportRequest } from "../../../src/review/import/import-schemas.ts";
import { Card } from "../../common/parts.tsx";
import { FIELD_LABELS } from "../../common/terms.ts";
import { useSession } from "../session.ts";
import { ImportPlan } from "./import-plan.tsx";
import { CHARSETS, Choice, DropZone, Uploading, useUpload } from "./uploads.tsx";

export function LabelsForm(): ReactElement {
  const { deviant, normal } = useSession().state.counts;
  const [text, setText] = useState("");
  const [request, setRequest] = useState<ImportRequest>();
  const upload = useUpload(([labels]) => setRequest({ labels }));
  const labels = request?.labels;
  const onDone = (): void => {
    if (!labels) setText("");
    setRequest(undefined);
  };
  return (
    <Card title="Known deviants" aside={`${thousands(deviant)} deviant and ${thousands(normal)} normal so far`}>
      <p className="faint">
        None are needed: offpath starts with unusual cases. From three on, they shape the scores. An import never
        overrules a reviewer.
      </p>
      <div className="pair">
        <textarea
          rows={4}
          aria-label="Ids of known deviants"
          placeholder="Paste case ids, one on a line or with commas between"
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setRequest(undefined);
          }}
        />
        <DropZone label="Labels file" onFiles={upload.mutate}>
          <b>{labels?.name ?? "Or drop a file here"}</b>
          <span className="faint">a list of ids, or a table of case and label</span>
        </DropZone>
      </div>
      <Uploading upload={upload} />
      {labels && (
        <div className="fields">
          <Choice
            label={FIELD_LABELS.charset}
            options={CHARSETS}
            value={labels.charset}
            onChange={(charset) => setRequest({ labels: { ...labels, charset } })}
          />
          <label>
            <span className="faint">{FIELD_LABELS.sheet}</span>
            <input
              placeholder="automatic"
              value={labels.sheet ?? ""}
              onChange={({ target }) => setRequest({ labels: { ...labels, sheet: target.value || undefined } })}
            />
          </label>
        </div>
      )}
      {request ? (
        <ImportPlan
          key={JSON.stringify(request)}
          request={request}
          action="Import these labels"
          onDone={onDone}
          onCancel={() => setRequest(undefined)}
        />
      ) : (
        <div className="row">
          <button type="button" disabled={!text.trim()} onClick={() => setRequest({ text })}>
            Add these ids
          </button>
        </div>
      )}
    </Card>
  );
}
