import { type ReactElement, type ReactNode, useState } from "react";
import type { ImportHistory } from "../../../src/review/import/import-schemas.ts";
import { randomKey } from "../../common/api.ts";
import { Card } from "../../common/parts.tsx";
import { useAnswer } from "../../common/use-answer.ts";
import { Changes, IMPORTS, useImporting } from "./import-plan.tsx";
import { Doing, Failure } from "./uploads.tsx";

export function ImportHistoryCard(): ReactNode {
  const { data: imports } = useAnswer<ImportHistory>(IMPORTS);
  if (!imports?.length) return null;
  return (
    <Card title="Imports" aside="An undo leaves the reviewers' answers as they are">
      {imports.map((record) => (
        <Import key={record.id} record={record} />
      ))}
    </Card>
  );
}

function Import({ record }: { record: ImportHistory[number] }): ReactElement {
  const { id, name, at, reviewer, changes, undone, canUndo } = record;
  const undo = useImporting(`${IMPORTS}/undo`);
  const [key] = useState(randomKey);
  return (
    <section className={`import ${undone ? "faint" : ""}`} aria-label={`Import of ${name}`}>
      <div className="row">
        <b>{name}</b>
        <span className="faint">
          {at.slice(0, 10)}, by {reviewer}
        </span>
        <Doing>{undo.isPending ? "Undoing" : undefined}</Doing>
        {canUndo ? (
          <button type="button" className="push" disabled={undo.isPending} onClick={() => undo.mutate({ id, key })}>
            Undo this import
          </button>
        ) : (
          <span className="faint push">{undone ? "Undone" : "To undo this, first undo the later log"}</span>
        )}
      </div>
      {!undone && <Changes changes={changes} />}
      {!undone && <Failure error={undo.error} />}
    </section>
  );
}
