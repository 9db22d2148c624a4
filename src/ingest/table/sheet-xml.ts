import { strFromU8, unzipSync } from "fflate";

/** What the reader of cells does not tell of a sheet. */
export interface SheetFacts {
  readonly hasHiddenRows: boolean;
  /** The first cell whose formula has no saved value, as programs leave it that do not calculate. */
  readonly uncalculated?: string;
  /** The first column of each merged range, and its first and last row, all from 0. */
  readonly merged: readonly { column: number; top: number; bottom: number }[];
}

const UNCALCULATED = /<c (?![^<>]*t="str")[^<>]*?\br="(\w+)"[^<>]*><f\b[^<>]*>[^<]*<\/f>(<v ?\/>|<v><\/v>)?<\/c>/;
const MERGED = /<(?:\w+:)?mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)"/g;

export function factsOfSheet(workbook: Uint8Array, place: number): SheetFacts {
  const part = (path: string): string =>
    strFromU8(unzipSync(workbook, { filter: ({ name }) => name === path })[path] ?? new Uint8Array(), true);
  const id = [...part("xl/workbook.xml").matchAll(/<(?:\w+:)?sheet [^<>]*:id="([^"]*)"/g)][place]?.[1];
  const link = part("xl/_rels/workbook.xml.rels")
    .split("<")
    .find((tag) => tag.includes(`Id="${id}"`));
  const xml = part(`xl/${/Target="(?:\/xl\/)?([^"]*)"/.exec(link ?? "")?.[1]}`);
  const merged = Array.from(xml.matchAll(MERGED), ([, letters, top, bottom]) => ({
    column: [...letters].reduce((number, letter) => 26 * number + letter.charCodeAt(0) - 64, 0) - 1,
    top: Number(top) - 1,
    bottom: Number(bottom) - 1,
  }));
  return { hasHiddenRows: /<row [^<>]*hidden="(1|true)"/.test(xml), uncalculated: UNCALCULATED.exec(xml)?.[1], merged };
}
