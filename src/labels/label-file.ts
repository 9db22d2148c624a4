import { errorAt, InputError } from "../core/errors.ts";
import { csvCell } from "../core/files/csv-cell.ts";
import { folded, listed, quoted } from "../core/words.ts";
import { isRowCounter } from "../ingest/columns/attribute-types.ts";
import { type TextOptions, withText } from "../ingest/io/text-source.ts";
import { filledCells, readRows, tableHead } from "../ingest/table/table.ts";
import { columnsNamedFor } from "../log/column-names.ts";
import { parseNumber, standsForNoNumber } from "../log/values.ts";
import { type CaseLabel, isLabelName, LABEL_REMEDY, namesNormals, parseLabel } from "./labels.ts";

interface LabelColumns {
  /** The title and header rows. */
  readonly skip: number;
  /** Left out when every cell is an id. */
  readonly id?: number;
  readonly label?: number;
  readonly labelName?: string;
  readonly decided?: number;
  readonly picked?: number;
  readonly open?: number;
}

type Rows = readonly (readonly string[])[];

/** Reads a table of `case,label[,decided_event]`, or a bare list of the ids of known deviants. */
export async function readLabels(path: string, options: TextOptions = {}): Promise<CaseLabel[]> {
  let sheetNames: readonly string[] = [];
  const onSheets = (sheets: readonly string[], taken?: string): void => {
    const named = taken ?? sheets[Number(options.sheet) - 1] ?? options.sheet;
    sheetNames = named === undefined ? sheets : [named];
  };
  return withText(path, options, { holds: "labels", onSheets }, async (source) => {
    const head = tableHead(source, isHeader);
    const columns = findColumns(source.name, head.rows);
    const titles = columns.label === undefined ? [...sheetNames, ...head.rows.slice(0, columns.skip).flat()] : [];
    const title = titles.find(namesNormals);
    if (title) throw new InputError(`${source.name}: ${headingProblem(title)}`);
    const labels: CaseLabel[] = [];
    const earlier = new Map<string, { label: string; line: number }>();
    let skip = columns.skip;
    await readRows(source, head, (untrimmed, line) => {
      if (skip-- > 0) return;
      const cells = untrimmed.map((cell) => cell.trim());
      for (const entry of entriesOf(cells, columns, (problem) => errorAt(source.name, line, problem))) {
        const other = entry.label === "unlabelled" ? undefined : earlier.get(entry.case);
        if (other && other.label !== entry.label) {
          const problem = `case ${quoted(entry.case)} is ${entry.label} here and ${other.label} on line ${other.line}`;
          throw errorAt(source.name, line, `${problem}. Keep one of the two.`);
        }
        if (entry.label !== "unlabelled") earlier.set(entry.case, { label: entry.label, line });
        labels.push(entry);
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

function entriesOf(cells: string[], columns: LabelColumns, fault: (problem: string) => InputError): CaseLabel[] {
  const heading = columns.label === undefined && cells.find((cell) => isHeading(cell) || namesNormals(cell));
  if (heading) throw fault(headingProblem(heading));
  if (columns.id === undefined) return cells.filter(Boolean).map((id) => ({ case: id, label: "deviant" }));
  const cell = (column = -1): string => cells[column] ?? "";
  if (!cell(columns.id)) throw fault("the row has no case id. Fill it in, or remove the row.");
  const label = columns.label === undefined ? "deviant" : parseLabel(cell(columns.label), columns.labelName);
  if (!label) throw fault(`${quoted(cell(columns.label))} is not a label. ${LABEL_REMEDY}`);
  const decided = cell(columns.decided);
  const entry = {
    case: cell(columns.id),
    label,
    ...(MARKED.test(cell(columns.picked)) && { picked: true }),
    ...(label === "unlabelled" && MARKED.test(cell(columns.open)) && { open: true }),
  };
  if (standsForNoNumber(decided)) return [entry];
  const decidedEvent = parseNumber(decided.replace(/,0$/, ""), ".");
  if (!(Number.isInteger(decidedEvent) && decidedEvent >= 1 && decidedEvent < 2 ** 31)) {
    throw fault(`${quoted(decided)} is not the position of an event. Count from 1, or leave decided_event empty.`);
  }
  return [{ ...entry, decidedEvent }];
}

const MARKED = /^(yes|y|true|1([.,]0)?|x)$/i;
const OF_NORMALS = /\b(not?|non|normal|ok|fine)\b/i;

function headingProblem(heading: string): string {
  return `${quoted(heading)} is a heading, but all ids in a list count as deviant. Use the columns case,label.`;
}

function isHeading(cell: string): boolean {
  return /\p{L}:$/u.test(cell);
}

function idColumn(row: readonly string[]): number {
  return columnsNamedFor("case", row)[0] ?? row.findIndex((cell) => /^(ids?|cases|caseids)$/.test(folded(cell)));
}

function isHeader(row: readonly string[]): boolean {
  return idColumn(row) >= 0 || (filledCells(row) > 1 && row.some((cell) => isLabelName(cell) && !parseLabel(cell)));
}

function findColumns(path: string, rows: Rows): LabelColumns {
  const headerAt = rows.slice(0, 50).findIndex(isHeader);
  if (headerAt < 0) return columnsWithoutHeader(path, rows);
  const header = rows[headerAt];
  const body = rows.slice(headerAt + 1);
  const decided = header.findIndex((cell) => folded(cell) === "decidedevent");
  const picked = header.findIndex((cell) => folded(cell) === "picked");
  const open = header.findIndex((cell) => folded(cell) === "open");
  const others = [...header.keys()].filter(
    (column) => header[column] && !isRowCounter(header[column]) && ![decided, picked, open].includes(column),
  );
  const label =
    others.find((column) => /^labels?$/i.test(header[column])) ??
    others.find((column) => isLabelName(header[column])) ??
    others.find((column) => body.some((row) => /^(deviant|normal)$/i.test(row[column] ?? "")));
  const id = [idColumn(header), ...others, header.findIndex(isRowCounter)].find((own) => own >= 0 && own !== label);
  if (id === undefined) throw new InputError(`${path}: found no case column among ${listed(header, 20)}. Add one.`);
  if (label === undefined && (others.length > 1 || decided >= 0 || picked >= 0 || open >= 0)) {
    const remedy = 'Name it "label", or keep only the ids of the known deviants.';
    throw new InputError(`${path}: found no label column among ${listed(header, 20)}. ${remedy}`);
  }
  const rival = others.find((column) => column !== id && column !== label && couldBeIds(body, column));
  const isRowNumber = body.length > 2 && body.every((row, at) => Number(row[id]) === at + 1);
  if (isRowNumber && rival !== undefined && !columnsNamedFor("case", header).length) {
    const problem = `${quoted(header[id])} only counts the rows, so ${quoted(header[rival])} may hold the case ids`;
    throw new InputError(`${path}: ${problem}. Name the right column "case".`);
  }
  return { skip: headerAt + 1, id, label, labelName: header[label ?? -1], decided, picked, open };
}

function couldBeIds(rows: Rows, column: number): boolean {
  return rows.every((row) => row[column]) && new Set(rows.map((row) => row[column])).size === rows.length;
}

function columnsWithoutHeader(path: string, rows: Rows): LabelColumns {
  if (
    rows.length &&
    rows.every((row) => filledCells(row.slice(1)) === 1 && /^([•*-]|\d+[.)]|)$/.test(row[0]) && row[1])
  )
    return { skip: 0, id: 1 };
  const firstLabelled = rows.findIndex((row) => row[1] && parseLabel(row[1]));
  const wide = rows.filter((row) => filledCells(row) > 1);
  // Under a header of unknown names, 1 or "yes" could as well mean "checked" or "compliant".
  const plainWords = rows.some((row) => /^(deviant|normal)$/i.test(row[1] ?? ""));
  // One line such as 17, 0, 25 is a list of ids.
  if ((firstLabelled < 0 && wide.length <= 1) || (rows.length === 1 && !plainWords))
    return { skip: Number(rows[0]?.length === 1 && isHeading(rows[0][0]) && !OF_NORMALS.test(rows[0][0])) };
  const allAlike = rows.every((row) => /^\d/.test(row[1] ?? "") === /^\d/.test(rows[0][1] ?? ""));
  if ((firstLabelled === 0 && allAlike) || plainWords)
    return {
      skip: firstLabelled === 0 && allAlike ? 0 : 1,
      id: 0,
      label: 1,
      decided: rows.some((row) => /^\d+$/.test(row[2] ?? "")) ? 2 : undefined,
    };
  throw new InputError(
    `${path}: cannot tell which columns hold the case and the label. Add the header case,label, or put one id on each line.`,
  );
}
