import { type ReactElement, useState } from "react";
import type { LogFile, LogImport, Preview } from "../../../src/review/import/import-schemas.ts";
import { partName } from "../../../src/review/import/part-files.ts";
import { Card, Notice, Switch, Waiting } from "../../common/parts.tsx";
import { inPageTerms } from "../../common/terms.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useSession } from "../session.ts";
import { ImportPlan } from "./import-plan.tsx";
import { JoinedTables, refusedTable } from "./joined-tables.tsx";
import { LogPreview } from "./log-preview.tsx";
import { ReadingFields } from "./reading-fields.tsx";
import { Doing } from "./uploads.tsx";

const MODES = [
  ["extend", "Add"],
  ["replace", "Replace"],
] as const;

/** Shows how a file reads as a log, lets the user correct that, and imports it. */
export function LogForm({ file, onDone }: { file: LogFile; onDone: () => void }): ReactElement {
  const { log } = useSession().state;
  const [choices, setChoices] = useState(file.choices);
  const [tables, setTables] = useState(file.tables ?? []);
  const chosen = { ...file, choices, tables: tables.length ? tables : undefined };
  // Only the user changes the mode. Adding stays adding, whatever another window loads meanwhile.
  const [mode, setMode] = useState<LogImport["mode"]>("extend");
  const answer = useAnswer<Preview>("/api/preview", { body: chosen });
  const cancel = (
    <div className="row">
      <button type="button" onClick={onDone}>
        Cancel
      </button>
      <Doing>{answer.data && answer.stale ? "Reading the log" : undefined}</Doing>
    </div>
  );
  if (!answer.data)
    return (
      <Card title={partName(file)}>
        <Waiting answer={answer}>Reading the log</Waiting>
        {cancel}
      </Card>
    );

  const { codedProblem, reading } = answer.data;
  const request = { log: { ...chosen, mode } };
  // What concerns the key of one table is shown beside that table.
  const refused = refusedTable(tables, answer.data);
  const notices = reading?.codedNotices.filter(({ code }) => code !== "unmatched-keys" && code !== "key-guessed");
  const isLoaded = log?.parts.some(({ sha256 }) => sha256 === file.sha256);
  const adding = isLoaded ? "Read this file again" : "Add to the current log";
  return (
    <Card title={partName(file)} aside="check how it was understood">
      <ReadingFields preview={answer.data} choices={choices} onChange={setChoices} />
      <JoinedTables {...{ tables, refused }} preview={answer.data} stale={answer.stale} onChange={setTables} />
      {[answer.error, refused < 0 && codedProblem && inPageTerms(codedProblem)].map(
        (text) =>
          text && (
            <Notice key={text} kind="error">
              {text}
            </Notice>
          ),
      )}
      {notices
        ?.map((notice) => inPageTerms(notice))
        .map((notice) => (
          <Notice key={notice} kind="warning">
            {notice}
          </Notice>
        ))}
      {reading && (
        <LogPreview
          reading={reading}
          ignored={choices.ignore ?? []}
          onIgnore={(ignore) => setChoices({ ...choices, ignore })}
        />
      )}
      {reading && !answer.stale ? (
        <ImportPlan
          key={JSON.stringify(request)}
          request={request}
          action={!log ? "Use this log" : mode === "replace" ? "Replace the current log" : adding}
          onDone={onDone}
          onCancel={onDone}
        >
          {log && <Switch label="Add or replace" options={MODES} value={mode} onChange={setMode} />}
        </ImportPlan>
      ) : (
        cancel
      )}
    </Card>
  );
}
