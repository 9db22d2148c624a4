import { inBatches } from "../core/files/write-file.ts";
import { type Message, type WithNotices, worded } from "../core/messages.ts";
import type { Progress } from "../core/reporter.ts";
import { isDatabaseAddress, withoutPassword } from "../ingest/database/address.ts";
import { FLAG_TERMS } from "./terms.ts";

const BAR_WIDTH = 24;
/** Work that is over by then needs no bar. */
const BAR_DELAY_MS = 400;
const REDRAW_MS = 80;
let nextDraw = BAR_DELAY_MS;
let barShown = false;
let current = { task: "", since: 0 };
let lastHeard = 0;

/** Draws a progress bar on standard error, if that is a terminal. */
export function onProgress({ task, done }: Progress): void {
  if (!process.stderr.isTTY) return;
  if (task !== current.task) current = { task, since: done ? lastHeard : performance.now() };
  lastHeard = performance.now();
  if (lastHeard < nextDraw) return;
  const secondsLeft = ((lastHeard - current.since) * (1 - done)) / done / 1000;
  const left =
    done > 0.03 && secondsLeft >= 3
      ? `, about ${secondsLeft < 90 ? `${Math.round(secondsLeft)} s` : `${Math.round(secondsLeft / 60)} min`} left`
      : "";
  nextDraw = performance.now() + REDRAW_MS;
  const filled = Math.round(BAR_WIDTH * done);
  const line = `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${String(Math.round(100 * done)).padStart(3)}%  ${task}${left}`;
  process.stderr.write(`\r${inert(line).slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  barShown = true;
}

function clearProgress(): void {
  if (barShown) process.stderr.write("\r\x1b[K");
  barShown = false;
}

/** Users' text must not move the cursor or change the colours. */
export function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ");
}

/** Breaks a paragraph at spaces to fit a terminal. Anywhere else it stays on one line, for scripts. */
export function wrapped(paragraph: string, stream: NodeJS.WriteStream = process.stdout): string {
  if (!stream.isTTY) return inert(paragraph);
  const width = Math.max(20, Math.min((stream.columns || 80) - 1, 100));
  return inert(paragraph).replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), "$1\n");
}

export function sayNotices(notices: readonly Message[]): void {
  say(...notices.map((notice) => worded(notice, FLAG_TERMS)));
}

/** Notices and errors go to standard error. */
export function say(...paragraphs: readonly string[]): void {
  clearProgress();
  for (const paragraph of paragraphs) process.stderr.write(`${wrapped(withoutPasswords(paragraph), process.stderr)}\n`);
}

/** An address that was given in the wrong place is named by the error. */
export function withoutPasswords(text: string): string {
  return process.argv
    .map((argument) => argument.replace(/^--[\w-]+=/, ""))
    .filter(isDatabaseAddress)
    .reduce((shown, address) => shown.replaceAll(address, () => withoutPassword(address)), text);
}

/** Results go to standard output, no faster than they are read. */
export function print(pieces: Iterable<string>): Promise<void> {
  return printChunks(inBatches(pieces));
}

export async function printChunks(chunks: Iterable<string> | AsyncIterable<Uint8Array>): Promise<void> {
  for await (const chunk of chunks) {
    if (process.stdout.isTTY) clearProgress();
    await new Promise<void>((resolve, reject) =>
      process.stdout.write(chunk, (error) => (error ? reject(error) : resolve())),
    );
  }
  clearProgress();
}

export function printLines(lines: readonly string[]): Promise<void> {
  return print(lines.map((line) => `${line}\n`));
}

/** A result's notices name flags here, and their codes and fields stand beside them. */
export function printJson<Result extends Partial<WithNotices>>(result: Result): Promise<void> {
  const notices = result.codedNotices && {
    notices: result.codedNotices.map((notice) => worded(notice, FLAG_TERMS)),
    codedNotices: result.codedNotices.map(({ code, fields }) => ({ code, fields })),
  };
  return printLines([JSON.stringify({ ...result, ...notices }, undefined, 2)]);
}

/** A JSON array with one item a line, for results too long to build as one string. */
export function* jsonArray(items: Iterable<unknown>): Generator<string> {
  let separator = "\n";
  yield "[";
  for (const item of items) {
    yield separator + JSON.stringify(item);
    separator = ",\n";
  }
  yield "\n]\n";
}

/** Rows as aligned columns. Columns of numbers align to the right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => inert(cell).replaceAll("\n", " ")));
  const columns = cells[0].map((_, column) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[column].length), 0),
    numeric: column < cells[0].length - 1 && cells.slice(1).every((row) => /^[\d.,%-]*$/.test(row[column])),
  }));
  const padded = (cell: string, column: number): string =>
    columns[column].numeric ? cell.padStart(columns[column].width) : cell.padEnd(columns[column].width);
  return cells.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd());
}
