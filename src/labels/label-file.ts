import { InputError } from "../core/errors.ts";
import { csvCell } from "../core/files/csv-cell.ts";
import type { Fields } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { lineError } from "../ingest/line-error.ts";
import { trimmedTexts } from "../ingest/table/cells.ts";
import { type FileOptions, withTable } from "../ingest/table/open-table.ts";
import { parseNumber, standsForNoNumber } from "../log/values.ts";
import { findColumns, headerRow, isHeader, isHeading, type LabelColumns } from "./label-columns.ts";
import { type CaseLabel, LABEL_REMEDY, namesNormals, parseLabel } from "./labels.ts";

/** Reads a table of `case,label[,decided_event][,kind]`, or a bare list of the ids of known deviants. */
export async function readLabels(path: string, options: FileOptions = {}): Promise<CaseLabel[]> {
  let sheetNames: readonly string[] = [];
  const onSheets = (sheets: readonly string[], taken?: string): void => {
    const named = taken ?? sheets[Number(options.sheet) - 1] ?? options.sheet;
    sheetNames = named === undefined ? sheets : [named];
  };
  return withTable(path, options, { holds: "labels", isHeader, headerRow, onSheets }, async (source) => {
    const columns = findColumns(source);
    const above = [...source.titles, source.columns.map(({ name }) => name), ...source.sample.slice(0, columns.skip)];
    const titles = columns.label === undefined ? [...sheetNames, ...above.flat()] : [];
    const title = titles.find(namesNormals);
    if (title)
      throw new InputError("heading-in-id-list", `${source.name}: ${headingProblem(title)}`, {
        file: source.name,
        heading: title,
      });
    const labels: CaseLabel[] = [];
    /** The line that last labelled each case, made negative for a normal one. */
    const earlier = new Map<string, number>();
    let [skip, line] = [columns.skip, 0];
    const fault = (code: string, problem: string, fields: Fields): InputError =>
      lineError(code, source.name, line, problem, fields);
    const addRow = (cells: string[]): void => {
      for (const entry of entriesOf(cells, columns, fault)) {
        labels.push(entry);
        if (entry.label === "unlabelled") continue;
        const [signed, other] = [entry.label === "normal" ? -line : line, earlier.get(entry.case) ?? 0];
        if (signed * other < 0) {
          const [otherLabel, otherLine] = other < 0 ? ["normal", -other] : ["deviant", other];
          const problem = `case ${quoted(entry.case)} is ${entry.label} here and ${otherLabel} on line ${otherLine}`;
          throw fault("conflicting-labels", `${problem}. Keep one of the two.`, { case: entry.case, otherLine });
        }
        earlier.set(entry.case, signed);
      }
    };
    await source.read(({ rows, lines }) => {
      for (let at = 0; at < rows.length; at++) {
        line = lines[at];
        if (skip-- <= 0) addRow(trimmedTexts(rows[at]));
      }
    });
    return labels;
  });
}

/** The lines of a labels file. */
export function* labelLines(labels: readonly CaseLabel[]): Generator<string> {
  const marks = (["picked", "open"] as const).filter((mark) => labels.some((entry) => entry[mark]));
  yield `${["case", "label", "decided_event", ...marks].join(",")}\n`;
  for (const entry of labels) {
    const markCells = marks.map((mark) => (entry[mark] ? ",yes" : ",no")).join("");
    yield `${csvCell(entry.case)},${entry.label},${entry.decidedEvent ?? ""}${markCells}\n`;
  }
}

function entriesOf(
  cells: string[],
  columns: LabelColumns,
  fault: (code: string, problem: string, fields: Fields) => InputError,
): CaseLabel[] {
  const heading = columns.label === undefined && cells.find((cell) => isHeading(cell) || namesNormals(cell));
  if (heading) throw fault("heading-in-id-list", headingProblem(heading), { heading });
  if (columns.id === undefined) return cells.filter(Boolean).map((id) => ({ case: id, label: "deviant" }));
  const cell = (column?: number): string => (column === undefined ? "" : (cells[column] ?? ""));
  if (!cell(columns.id))
    throw fault("missing-value", "the row has no case id. Fill it in, or remove the row.", { role: "case" });
  const label = columns.label === undefined ? "deviant" : parseLabel(cell(columns.label), columns.labelName);
  if (!label)
    throw fault("not-a-label", `${quoted(cell(columns.label))} is not a label. ${LABEL_REMEDY}`, {
      value: cell(columns.label),
    });
  const decided = cell(columns.decided);
  let entry: CaseLabel = { case: cell(columns.id), label };
  if (isMarked(cell(columns.picked))) entry = { ...entry, picked: true };
  if (label === "unlabelled" && isMarked(cell(columns.open))) entry = { ...entry, open: true };
  if (label === "deviant" && cell(columns.kind)) entry = { ...entry, kind: cell(columns.kind) };
  if (!decided || standsForNoNumber(decided)) return [entry];
  const decidedEvent = parseNumber(decided.replace(/,0$/, ""), ".");
  if (!(Number.isInteger(decidedEvent) && decidedEvent >= 1 && decidedEvent < 2 ** 31)) {
    throw fault(
      "not-an-event-position",
      `${quoted(decided)} is not the position of an event. Count from 1, or leave decided_event empty.`,
      { value: decided },
    );
  }
  return [{ ...entry, decidedEvent }];
}

const isMarked = (text: string): boolean => text !== "" && /^(yes|y|true|1([.,]0)?|x)$/i.test(text);

function headingProblem(heading: string): string {
  return `${quoted(heading)} is a heading, but all ids in a list count as deviant. Use the columns case,label.`;
}
