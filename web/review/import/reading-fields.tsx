import { type ReactElement, useRef } from "react";
import type { Preview, ReadChoices } from "../../../src/review/import/import-schemas.ts";
import { FIELD_LABELS } from "../../common/terms.ts";
import { CHARSETS, Choice, Typed, withCombinations } from "./uploads.tsx";

const TIME_UNITS = ["milliseconds", "seconds", "minutes", "hours", "days"];
const DATE_FORMATS = ["day-first", "month-first", "year-first", "DD/MM/YYYY HH:mm"];

interface ReadingFieldsProps {
  readonly preview: Preview;
  readonly choices: ReadChoices;
  readonly onChange: (choices: ReadChoices) => void;
}

type TextChoice = Exclude<keyof ReadChoices, "ignore" | "keep" | "knownFrom" | "closedBy" | "skipBadRows">;

/** The choices for reading a log. Those that few logs need appear once they are chosen, or a message asks for them. */
export function ReadingFields({ preview, choices, onChange }: ReadingFieldsProps): ReactElement {
  const { columns, sheets, codedProblem, reading } = preview;
  // Only a refusal lists a file's object types and tables, and they stay on offer after one is chosen.
  const offered = useRef({ types: [] as { name: string }[], tables: [] as string[] });
  const { types, tables } = Object.assign(offered.current, codedProblem?.fields);
  const mentions = [codedProblem ?? [], reading?.codedNotices ?? []].flat().flatMap(({ wording }) => wording);
  const matters = (name: keyof ReadChoices): boolean =>
    choices[name] !== undefined || mentions.some((part) => typeof part === "object" && part.option === name);
  const field = (name: TextChoice, options: readonly string[], found?: string, Field = Choice): ReactElement => (
    <Field
      {...{ options, found }}
      label={FIELD_LABELS[name]}
      value={choices[name]}
      onChange={(value) => onChange({ ...choices, [name]: value })}
    />
  );
  const typeNames = types.map(({ name }) => name);
  return (
    <>
      <div className="fields">
        {(matters("query") || reading?.format === "sqlite") && (
          <div className="wide">{field("query", tables, "a table, or SELECT …", Typed)}</div>
        )}
        {(matters("objectType") || reading?.objectType) && field("objectType", typeNames, reading?.objectType)}
        {field("caseColumn", withCombinations(columns, choices.caseColumn), reading?.caseColumn)}
        {field("activityColumn", columns, reading?.activityColumn)}
        {field("timeColumn", columns, reading?.timeColumn)}
        {field("startColumn", columns, reading?.startColumn ?? "none")}
        {field("dateFormat", DATE_FORMATS, reading?.dateOrder ?? "automatic", Typed)}
        {(matters("timeUnit") || reading?.timeUnit) && field("timeUnit", TIME_UNITS, reading?.timeUnit)}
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
          onChange={(name) => name && onChange({ ...choices, ignore: [...(choices.ignore ?? []), name] })}
        />
      </div>
      {matters("skipBadRows") && (
        <label>
          <input
            type="checkbox"
            checked={choices.skipBadRows ?? false}
            onChange={({ target }) => onChange({ ...choices, skipBadRows: target.checked || undefined })}
          />{" "}
          {FIELD_LABELS.skipBadRows} <span className="faint">(every report then says how many were left out)</span>
        </label>
      )}
    </>
  );
}
