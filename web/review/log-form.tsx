import type { ReactElement } from "react";
import { useState } from "react";
import { counted, thousands } from "../../src/core/words.ts";
import type { LogFile, LogRequest, Preview, ReadChoices } from "../../src/review/import-schemas.ts";
import { call } from "../common/api.ts";
import { Card, Notice, Waiting } from "../common/parts.tsx";
import { useAnswer } from "../common/use-answer.ts";
import { LogPreview } from "./log-preview.tsx";
import { useSession } from "./session.ts";
import { Doing, inFieldTerms, useWork } from "./uploads.tsx";

const CHARSETS = ["utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16le", "shift_jis", "gbk"];

/** Shows how a file reads as a log, lets the user correct that, and loads it. */
export function LogForm({ file, onDone }: { file: LogFile; onDone: () => void }): ReactElement {
  const { state, who, refresh } = useSession();
  const [choices, setChoices] = useState(file.choices);
  const answer = useAnswer<Preview>("/api/preview", { body: { ...file, choices } });
  const { doing, failure, run } = useWork();
  if (!answer.data)
    return (
      <Card title={file.name}>
        <Waiting answer={answer}>Reading the log</Waiting>
      </Card>
    );

  const { columns, sheets, problem, reading } = answer.data;
  const field = (
    name: Exclude<keyof ReadChoices, "ignore" | "keep" | "knownFrom" | "closedBy">,
    label: string,
    options: readonly string[],
    found?: string,
  ): ReactElement => (
    <label>
      <span className="faint">{label}</span>
      <select
        value={choices[name] ?? ""}
        onChange={(event) => setChoices({ ...choices, [name]: event.target.value || undefined })}
      >
        <option value="">{found && !choices[name] ? found : "automatic"}</option>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
  const load = (mode: LogRequest["mode"]): void =>
    run("Loading", async () => {
      await call("/api/log", { ...file, choices, mode, reviewer: who.reviewer });
      await refresh();
      onDone();
    });
  const blocked = !reading || answer.stale || !!doing;
  const isLoaded = state.log?.parts.some(({ sha256 }) => sha256 === file.sha256);
  return (
    <Card title={file.name} aside="check how it was understood">
      <div className="fields">
        {field("caseColumn", "Case column", columns, reading?.caseColumn)}
        {field("activityColumn", "Activity column", columns, reading?.activityColumn)}
        {field("timeColumn", "Time column", columns, reading?.timeColumn)}
        {field(
          "dateFormat",
          "Date format",
          [...new Set(["day-first", "month-first", "year-first", choices.dateFormat ?? "day-first"])],
          reading?.dateOrder,
        )}
        {field("timeZone", "Time zone", Intl.supportedValuesOf("timeZone"), "as written")}
        {field("decimalMark", "Decimal mark", [".", ","])}
        {field("charset", "Charset", CHARSETS)}
        {field("labelColumn", "Label column", columns, "none")}
        {sheets.length > 1 && field("sheet", "Sheet", sheets)}
      </div>
      {[answer.error, problem && inFieldTerms(problem), failure].map(
        (text) =>
          text && (
            <Notice key={text} kind="error">
              {text}
            </Notice>
          ),
      )}
      {reading?.notices.map((notice) => (
        <Notice key={notice} kind="warning">
          {inFieldTerms(notice)}
        </Notice>
      ))}
      {reading && !isLoaded && reading.strangers > reading.shared / 2 && (
        <Notice kind="error">
          This log shares {counted(reading.shared, "id")} with the current one, but {thousands(reading.strangers)} of
          them have other events. Labels go by id, so they would land on the wrong cases. For another process, start
          offpath with a new store.
        </Notice>
      )}
      {reading && (
        <LogPreview
          reading={reading}
          ignored={choices.ignore ?? []}
          onIgnore={(ignore) => setChoices({ ...choices, ignore })}
        />
      )}
      <div className="row">
        {state.log && !isLoaded && (
          <button type="button" className="primary" disabled={blocked} onClick={() => load("extend")}>
            Add to the current log
          </button>
        )}
        <button
          type="button"
          className={state.log && !isLoaded ? undefined : "primary"}
          disabled={blocked}
          onClick={() => load("replace")}
        >
          {state.log ? "Replace the current log" : "Use this log"}
        </button>
        <button type="button" onClick={onDone}>
          Cancel
        </button>
        <Doing>{doing ?? (answer.stale ? "Reading the log" : undefined)}</Doing>
        {state.log && <span className="faint push">All labels and the history stay.</span>}
      </div>
    </Card>
  );
}
