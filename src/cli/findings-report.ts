import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { fileError, InputError } from "../core/errors.ts";
import { writeAtomically } from "../core/files/write-file.ts";
import { quoted } from "../core/words.ts";
import type { Findings } from "../findings/finding.ts";
import type { ReportFile } from "../findings/report/contents.ts";
import { withoutPassword } from "../ingest/database/address.ts";
import { nameOf, STANDARD_INPUT } from "../ingest/io/byte-source.ts";
import type { LogInputs } from "../ingest/read-log.ts";
import type { EventLog } from "../log/log.ts";
import { checkDestination, whileWriting } from "./outputs.ts";
import { say } from "./terminal.ts";
import { FLAG_TERMS } from "./terms.ts";

interface ReportFlags {
  readonly out?: string;
  readonly labels?: string;
  readonly controls?: string;
}

/** These change no finding, or are listed among the files. The address of a Redis may hold a password. */
const UNLISTED = ["out", "json", "threads", "redis", "labels", "controls"];

/** Checks `--out`, and returns what writes the report. Call it before any input is read. */
export async function plannedReport(
  { files, tables }: LogInputs,
  flags: ReportFlags,
): Promise<((log: EventLog, findings: Findings) => Promise<void>) | undefined> {
  const { out, labels, controls } = flags;
  if (out === undefined) return undefined;
  const ending = extname(out).toLowerCase();
  if (ending !== ".html" && ending !== ".xlsx")
    throw new InputError(
      "unknown-report-format",
      `--out takes a name that ends in .html or .xlsx, not ${quoted(out)}.`,
      { path: out },
    );
  const inputs = [
    ...files.map(({ path }) => ["log", path]),
    ...[...new Set(tables.map(({ path }) => path))].map((path) => ["table", path]),
    ...Object.entries({ labels, controls }),
  ].filter((input): input is [string, string] => input[1] !== undefined);
  // Standard input may be redirected from a file.
  await checkDestination(
    out,
    inputs.map(([, input]) => (input === STANDARD_INPUT ? "/dev/stdin" : input)),
  );
  const watched = await Promise.all(inputs.map(([role, input]) => watchedInput(role, input)));
  return async (log, findings) => {
    const described: ReportFile[] = [];
    for (const describe of watched) described.push(await describe());
    const join = log.layout.joins?.map(({ key, file }) => `${key}=${basename(file)}`);
    const scope = { files: described, options: optionsIn({ ...flags, join }) };
    const content =
      ending === ".html"
        ? [(await import("../findings/report/html-report.ts")).findingsHtml(log, findings, scope)]
        : await (await import("../findings/report/workbook.ts")).findingsWorkbook(log, findings, scope);
    await whileWriting(() => writeAtomically(out, content));
    say(`Wrote ${out}.`);
  };
}

/** In the order of their names, so that the order of typing does not change the report. */
function optionsIn(flags: object): string[] {
  return Object.entries(flags)
    .filter(([option, value]) => value !== undefined && !UNLISTED.includes(option))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([option, given]) =>
      [given].flat().map((value) => FLAG_TERMS({ option, value: value === true ? undefined : value })),
    );
}

/** Returns what describes an input once the command has read it. */
async function watchedInput(role: string, path: string): Promise<() => Promise<ReportFile>> {
  // The rows of a database have no hash that a reader could check.
  if (path.includes("://")) return async () => ({ name: withoutPassword(path), role });
  const hash = createHash("sha256");
  let bytes = 0;
  const add = (chunk: Buffer): void => {
    hash.update(chunk);
    bytes += chunk.length;
  };
  const described = (): ReportFile => ({ name: basename(nameOf(path)), role, sha256: hash.digest("hex"), bytes });
  if (path === STANDARD_INPUT) {
    // A paused stream stays so when it gets a listener, which then sees each chunk that the reader takes.
    process.stdin.pause().on("data", add);
    return async () => described();
  }
  const failed = (error: unknown): Promise<never> => Promise.reject(fileError(path, error));
  const before = await stat(path).catch(failed);
  if (!before.isFile() && !before.isDirectory())
    throw new InputError(
      "input-not-a-file",
      `A report gives the hash of each input, and ${path} can be read only once. Save it as a file, or pipe it to standard input and give - as its name.`,
      { path },
    );
  return async () => {
    await createReadStream(path, { highWaterMark: 1 << 20 })
      .forEach(add)
      .catch(failed);
    const after = await stat(path).catch(failed);
    if (after.mtimeMs !== before.mtimeMs || bytes !== before.size)
      throw new InputError(
        "input-changed",
        `${path} changed while it was tested, so its hash would mislead. Run the command again.`,
        { path },
      );
    return described();
  };
}
