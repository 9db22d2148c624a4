import { type ReactElement, useState } from "react";
import type { LogFile, LogImport, Preview, ReadChoices } from "../../../src/review/import/import-schemas.ts";
import { Card, Notice, Switch, Waiting } from "../../common/parts.tsx";
import { FIELD_LABELS, inPageTerms } from "../../common/terms.ts";
import { useAnswer } from "../../common/use-answer.ts";
import { useSession } from "../session.ts";
import { ImportPlan } from "./import-plan.tsx";
import { LogPreview } from "./log-preview.tsx";
import { CHARSETS, Choice, Doing } from "./uploads.tsx";

const MODES = [
  ["extend", "Add"],
  ["replace", "Replace"],
] as const;

/** Shows how a file reads as a log, lets the user correct that, and imports it. */
export function LogForm({ file, onDone }: { file: LogFile; onDone: () => void }): ReactElement {
  const { log } = useSession().state;
  const [choices, setChoices] = useState(file.choices);
  // Only the user changes the mode. Adding stays adding, whatever another window loads meanwhile.
  const [mode, setMode] = useState<LogImport["mode"]>("extend");
  const answer = useAnswer<Preview>("/api/preview", { body: { ...file, choices } });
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
      <Card title={file.name}>
        <Waiting answer={answer}>Reading the log</Waiting>
        {cancel}
      </Card>
    );

  const { columns, sheets, codedProblem, reading } = answer.data;
  const field = (
    name: Exclude<keyof ReadChoices, "ignore" | "keep" | "knownFrom" | "closedBy">,
    options: readonly string[],
    found?: string,
  ): ReactElement => (
    <Choice
      {...{ options, found }}
      label={FIELD_LABELS[name]}
      value={choices[name]}
      onChange={(value) => setChoices({ ...choices, [name]: value })}
    />
  );
  const request = { log: { ...file, choices, mode } };
  const isLoaded = log?.parts.some(({ sha256 }) => sha256 === file.sha256);
  const adding = isLoaded ? "Read this file again" : "Add to the current log";
  return (
    <Card title={file.name} aside="check how it was understood">
      <div className="fields">
        {field("caseColumn", columns, reading?.caseColumn)}
        {field("activityColumn", columns, reading?.activityColumn)}
        {field("timeColumn", columns, reading?.timeColumn)}
        {field("dateFormat", ["day-first", "month-first", "year-first"], reading?.dateOrder)}
        {field("timeZone", Intl.supportedValuesOf("timeZone"), "as written")}
        {field("decimalMark", [".", ","])}
        {field("charset", CHARSETS)}
        {field("labelColumn", columns, "none")}
        {field("partyColumn", columns, "by its name")}
        {field("referenceColumn", columns, "by its name")}
        {field("valueColumn", columns, "by its name")}
        {(sheets.length > 1 || choices.sheet) && field("sheet", sheets)}
        <Choice
          label={FIELD_LABELS.ignore}
          options={columns.filter((name) => !choices.ignore?.includes(name))}
          found={choices.ignore?.join(", ") || "no column"}
          onChange={(name) => name && setChoices({ ...choices, ignore: [...(choices.ignore ?? []), name] })}
        />
      </div>
      {[answer.error, codedProblem && inPageTerms(codedProblem)].map(
        (text) =>
          text && (
            <Notice key={text} kind="error">
              {text}
            </Notice>
          ),
      )}
      {reading?.codedNotices
        .map((notice) => inPageTerms(notice))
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
