import { unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { CHUNK_BYTES } from "../io/byte-source.ts";
import { type Shown, shownBy, shownByBuiltIn } from "./number-formats.ts";

/** Elements are named without their namespace. `text` is what an element without children holds. */
interface XmlListener {
  readonly open?: (element: string, attributes: Record<string, string>) => void;
  readonly close?: (element: string, text: string) => void;
}

/** What all sheets of a workbook share. */
export interface Workbook {
  readonly bytes: Uint8Array;
  readonly sheets: readonly { readonly name: string; readonly path?: string }[];
  readonly sharedTexts: readonly string[];
  /** By the number of a style. */
  readonly shownByStyle: readonly Shown[];
  /** The day count that stands for 1 January 1970. */
  readonly daysTo1970: number;
  /** Set by programs that write formulas without calculating them. */
  readonly asksForCalculation: boolean;
}

/** Follows one XML file of the archive. One that is missing has no elements. */
export function readPart(archive: Uint8Array, path: string | undefined, { open, close }: XmlListener): void {
  const bytes = path && unzipSync(archive, { filter: ({ name }) => name === path })[path];
  if (!bytes) return;
  const parser = new SaxesParser({ position: false, xmlns: false });
  const localName = (name: string): string => name.slice(name.indexOf(":") + 1);
  let text = "";
  const addText = (more: string): void => {
    text += more;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    text = "";
    open?.(localName(name), attributes);
  });
  parser.on("closetag", ({ name }) => close?.(localName(name), text));
  const decoder = new TextDecoder();
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
  parser.close();
}

export function isTrue(attribute: string | undefined): boolean {
  return attribute === "1" || attribute === "true";
}

/** Excel writes a character that XML cannot hold as _x000D_. */
export function unescaped(text: string): string {
  if (!text.includes("_x")) return text;
  return text.replace(/_x([0-9a-fA-F]{4})_/g, (_, unit) => String.fromCharCode(Number.parseInt(unit, 16)));
}

/** Joins the runs of a formatted text, without the hints on pronunciation that Japanese Excel adds. */
export class TextRuns {
  #text = "";
  #beforeLastRun = "";

  close(element: string, text: string): void {
    if (element === "rPh") this.#text = this.#beforeLastRun;
    else if (element === "t") [this.#beforeLastRun, this.#text] = [this.#text, this.#text + text];
  }

  take(): string {
    const text = this.#text;
    this.#text = this.#beforeLastRun = "";
    return unescaped(text).trim();
  }
}

export function openWorkbook(bytes: Uint8Array): Workbook {
  const links: { id: string; kind: string; path: string }[] = [];
  readPart(bytes, "xl/_rels/workbook.xml.rels", {
    open(element, { Id: id, Type: type = "", Target: target = "" }) {
      const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
      if (element === "Relationship") links.push({ id, kind: type.slice(type.lastIndexOf("/") + 1), path });
    },
  });
  const pathOf = (part: string): string => links.find(({ kind }) => kind === part)?.path ?? `xl/${part}.xml`;
  const sheetPaths = new Map(links.filter(({ kind }) => kind === "worksheet").map(({ id, path }) => [id, path]));
  const sheets: Workbook["sheets"][number][] = [];
  let [daysTo1970, asksForCalculation] = [25_569, false];
  readPart(bytes, "xl/workbook.xml", {
    open(element, attributes) {
      if (element === "workbookPr" && isTrue(attributes.date1904)) daysTo1970 = 24_107;
      if (element === "calcPr") asksForCalculation = isTrue(attributes.fullCalcOnLoad);
      if (element !== "sheet") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      sheets.push({ name: attributes.name ?? "", path: sheetPaths.get(id ?? "") });
    },
  });
  const [sharedTexts, runs] = [[] as string[], new TextRuns()];
  readPart(bytes, pathOf("sharedStrings"), {
    close: (element, text) => (element === "si" ? sharedTexts.push(runs.take()) : runs.close(element, text)),
  });
  const shownByStyle = readStyles(bytes, pathOf("styles"));
  return { bytes, sheets, sharedTexts, shownByStyle, daysTo1970, asksForCalculation };
}

/** A cell holds a date as a count of days, and only its style tells it from a number. */
function readStyles(bytes: Uint8Array, path: string): Shown[] {
  const defined = new Map<number, Shown>();
  const formats = { cellStyleXfs: [] as number[], cellXfs: [] as number[] };
  let list: number[] | undefined;
  readPart(bytes, path, {
    open(element, { numFmtId: id, formatCode = "", xfId }) {
      if (element === "cellStyleXfs" || element === "cellXfs") list = formats[element];
      else if (element === "xf") list?.push(Number(id ?? formats.cellStyleXfs[Number(xfId)]));
      // The formats of conditional styles come later, and may use the same numbers.
      else if (element === "numFmt" && !list) defined.set(Number(id), shownBy(formatCode));
    },
  });
  return formats.cellXfs.map((id) => defined.get(id) ?? shownByBuiltIn(id));
}
