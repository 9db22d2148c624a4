import { readFile } from "node:fs/promises";
import { fileError, InputError } from "../../core/errors.ts";
import { said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { Layout } from "../../log/log.ts";
import { addColumn, openLog } from "../open-log.ts";
import { ruleIn } from "../parse-rule.ts";
import { Scope } from "../scope.ts";
import { inQuotes, Scanner } from "../syntax/scanner.ts";

/** A named rule. The cases that meet it are exceptions. */
export interface Control {
  readonly name: string;
  readonly rule: string;
  /** Where it was written, for messages. */
  readonly source?: string;
  readonly line?: number;
}

const EXAMPLE = "Paid twice: Existence2[Pay Invoice]";
const ANY_LAYOUT: Layout = {
  format: "objects",
  caseColumn: "case",
  activityColumn: "activity",
  timeColumn: "time",
  resourceColumn: "resource",
  ignore: [],
  ignored: [],
};

/** Reads one `Name: rule` a line, and checks each rule as far as it can be without a log. `source` names the text in errors. */
export function parseControls(text: string, source = "The controls file"): Control[] {
  if (typeof text !== "string" || text.includes("\0"))
    throw new InputError("controls-not-text", `${source} is not plain text. Save the controls as a .txt file.`, {
      file: source,
    });
  const controls = new Map<string, Control>();
  for (const [at, written] of text.split(/\r\n?|\n/).entries()) {
    // Trimming also takes off a byte order mark.
    const content = written.trim();
    if (!content || content.startsWith("#")) continue;
    const place = { source, line: at + 1 };
    try {
      const control = { ...nameAndRule(content), ...place };
      const earlier = controls.get(control.name.toLowerCase());
      if (earlier)
        throw new InputError(
          "duplicate-control",
          `${quoted(control.name)} is also the name on line ${earlier.line}. Rename one.`,
        );
      const log = openLog(source, ANY_LAYOUT);
      ruleIn(
        new Scope(
          log,
          () => {},
          (name) => addColumn(log, name),
        ),
        control.rule,
      );
      controls.set(control.name.toLowerCase(), control);
    } catch (error) {
      throw placed(error, place);
    }
  }
  if (controls.size) return [...controls.values()];
  throw new InputError("no-controls", `${source} holds no control. Write one a line, such as ${EXAMPLE}`, {
    file: source,
  });
}

/** Puts the file and line in front of what is wrong with a control. */
export function placed(error: unknown, { source, line }: Pick<Control, "source" | "line">): unknown {
  if (!(error instanceof InputError) || source === undefined) return error;
  return new InputError(error.code, said`${source}, line ${line}: ${error.wording}`, {
    ...error.fields,
    file: source,
    line,
  });
}

function nameAndRule(content: string): Pick<Control, "name" | "rule"> {
  const scanner = new Scanner(content);
  let name = scanner.quoted();
  if (name === undefined || !scanner.take(/^:/)) {
    scanner.rest = content;
    // Activities and columns have colons too, but in brackets or with no space after them.
    name = (scanner.take(/^((?:[^[]|\[[^\]]*\])*?):(?=\s|$)/) ??
      scanner.take(/^([^[:]*):(?=[a-z ]+\d*\[)/i))?.[1].trim();
  }
  const rule = withoutComment(scanner.rest);
  if (name && rule) return { name, rule };
  throw new InputError("control-syntax", `a control needs a name, a colon, a space and a rule. An example: ${EXAMPLE}`);
}

/** A comment after a rule has a space on both sides of its #, which "Order #2" has not. */
function withoutComment(text: string): string {
  for (const { 0: part, index } of text.matchAll(/"[^"]*"|“[^”]*”|\[[^\]"]*\]|\{[^}"]*\}|(?:^|\s)#(?=\s|$)/g))
    if (part.endsWith("#")) return text.slice(0, index).trim();
  return text;
}

/** The line that saves a control, whatever its name holds. */
export function controlLine({ name, rule }: Control): string {
  return `${/^[#"'“„‘\s]|[:[\r\n]/.test(name) ? inQuotes(name) : name}: ${rule}`;
}

/** The text of a controls file, which Windows editors may have saved in UTF-16 or in their older encoding. */
async function readControlsText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => Promise.reject(fileError(path, error)));
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // Node 20 reads the curly quotes of this encoding as control characters.
    const quotes: Record<string, string> = { "\x84": "„", "\x91": "‘", "\x92": "’", "\x93": "“", "\x94": "”" };
    return new TextDecoder("windows-1252").decode(bytes).replace(/[\x84\x91-\x94]/g, (mark) => quotes[mark]);
  }
}

export async function readControls(path: string): Promise<Control[]> {
  return parseControls(await readControlsText(path), path);
}

/** The text of a controls file, if one is named. It is checked here, where errors can name the file. */
export async function checkedControls(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const text = await readControlsText(path);
  parseControls(text, path);
  return text;
}
