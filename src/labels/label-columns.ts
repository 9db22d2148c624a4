import { InputError } from "../core/errors.ts";
import { folded, listed, quoted } from "../core/words.ts";
import { isRowCounter } from "../ingest/columns/attribute-types.ts";
import { filledCells } from "../ingest/table/cells.ts";
import type { TableSource, TextRows } from "../ingest/table/table-source.ts";
import { columnsNamedFor } from "../log/column-names.ts";
import { isLabelName, parseLabel } from "./labels.ts";

export interface LabelColumns {
  /** 1 if the first row is a heading, or a header of unknown names. */
  readonly skip: number;
  /** Left out when every cell is an id. */
  readonly id?: number;
  readonly label?: number;
  readonly labelName?: string;
  readonly decided?: number;
  readonly picked?: number;
  readonly open?: number;
  readonly kind?: number;
}

const OF_NORMALS = /\b(not?|non|normal|ok|fine)\b/i;

export function isHeading(cell: string): boolean {
  return /\p{L}:$/u.test(cell);
}

function idColumn(row: readonly string[]): number {
  return columnsNamedFor("case", row)[0] ?? row.findIndex((cell) => /^(ids?|cases|caseids)$/.test(folded(cell)));
}

export function isHeader(row: readonly string[]): boolean {
  return idColumn(row) >= 0 || (filledCells(row) > 1 && row.some((cell) => isLabelName(cell) && !parseLabel(cell)));
}

export function headerRow(rows: TextRows): number {
  return rows.slice(0, 50).findIndex(isHeader);
}

export function findColumns({ name: path, columns, sample: body }: TableSource): LabelColumns {
  if (!columns.length) return columnsWithoutHeader(path, body);
  const header = columns.map(({ name }) => name);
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
  const kind = others.find((column) => column !== label && /^(kind|scheme)$/.test(folded(header[column])));
  const id = [idColumn(header), ...others, header.findIndex(isRowCounter)].find(
    (column) => column >= 0 && column !== label && column !== kind,
  );
  if (id === undefined)
    throw new InputError("column-not-found", `${path}: found no case column among ${listed(header, 20)}. Add one.`, {
      file: path,
      role: "case",
      columns: header,
    });
  if (label === undefined && (others.length > 1 || decided >= 0 || picked >= 0 || open >= 0)) {
    const remedy = 'Name it "label", or keep only the ids of the known deviants.';
    throw new InputError("column-not-found", `${path}: found no label column among ${listed(header, 20)}. ${remedy}`, {
      file: path,
      role: "label",
      columns: header,
    });
  }
  const rival = others.find((column) => ![id, label, kind].includes(column) && couldBeIds(body, column));
  const isRowNumber = body.length > 2 && body.every((row, at) => Number(row[id]) === at + 1);
  if (isRowNumber && rival !== undefined && !columnsNamedFor("case", header).length) {
    const problem = `${quoted(header[id])} only counts the rows, so ${quoted(header[rival])} may hold the case ids`;
    throw new InputError("unclear-case-column", `${path}: ${problem}. Name the right column "case".`, {
      file: path,
      columns: [header[id], header[rival]],
    });
  }
  return { skip: 0, id, label, labelName: header[label ?? -1], decided, picked, open, kind };
}

function couldBeIds(rows: TextRows, column: number): boolean {
  return rows.every((row) => row[column]) && new Set(rows.map((row) => row[column])).size === rows.length;
}

function columnsWithoutHeader(path: string, rows: TextRows): LabelColumns {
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
    "unclear-label-columns",
    `${path}: cannot tell which columns hold the case and the label. Add the header case,label, or put one id on each line.`,
    { file: path },
  );
}
