import { SaxesParser, type SaxesTagPlain } from "saxes";
import { InputError } from "../../core/errors.ts";
import type { Fields } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { EventLog } from "../../log/log.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import type { ReadSettings } from "../settings.ts";
import { type Scope, XesLog } from "./xes-log.ts";

export async function readXesLog(source: TextSource, settings: ReadSettings): Promise<EventLog> {
  const reader = new XesReader(settings);
  for await (const chunk of source.chunks) reader.write(chunk);
  reader.parser.close();
  return reader.log.finish();
}

/** Follows the elements of an XES document, and hands traces, events and their attributes to an `XesLog`. */
class XesReader {
  readonly parser = new SaxesParser();
  readonly log: XesLog;
  readonly #file: string;
  #depth = 0;
  #sinceTag = 0;
  #inTrace = false;
  /** The trace or event whose attributes are being read, and its depth. Elsewhere attributes are only metadata. */
  #scope?: Scope;
  #scopeDepth = 0;
  /** The full key of the open attribute at each depth. */
  readonly #keys: string[] = [];

  constructor(settings: ReadSettings) {
    this.#file = settings.file;
    this.log = new XesLog(settings);
    this.parser.on("opentag", (tag) => this.#open(tag));
    this.parser.on("closetag", () => this.#close());
    this.parser.on("error", ({ message }) => {
      const fault = message.replace(/^\d+:\d+: |\.$/g, "");
      throw this.#fault(
        "malformed-xml",
        `the XML is malformed or cut short (${fault}). Export or download the file again.`,
        { fault },
      );
    });
  }

  write(chunk: string): void {
    this.#sinceTag += chunk.length;
    if (this.#sinceTag > LIMITS.rowLength)
      throw this.#fault(
        "tag-too-long",
        "a tag, text or comment runs on for over 4 million characters. Export the log again.",
        { limit: LIMITS.rowLength },
      );
    this.parser.write(chunk);
  }

  #open({ name, attributes, isSelfClosing }: SaxesTagPlain): void {
    const depth = ++this.#depth;
    if (depth > LIMITS.nesting)
      throw this.#fault("nested-too-deep", `elements nest over ${LIMITS.nesting} deep. Export a flatter log.`, {
        limit: LIMITS.nesting,
      });
    this.#sinceTag = 0;
    const scope = this.#scope;
    const { key } = attributes;
    if (scope && key !== undefined && depth === this.#scopeDepth + 1) {
      if (!isSelfClosing) this.#keys[depth] = key;
      this.log.set(scope, key, textOf(name, attributes.value), this.parser.line);
    } else if (scope && depth > this.#scopeDepth + 1) this.#openNested(scope, name, attributes);
    else this.#openStructure(name === "event" ? name : name.slice(name.indexOf(":") + 1), attributes);
  }

  /** A nested attribute becomes a column named by its path, so that it never replaces its event's own. */
  #openNested(scope: Scope, element: string, { key, value }: Record<string, string>): void {
    const depth = this.#depth;
    if (element === "event" || element === "trace") throw this.#misplaced(element);
    this.#keys[depth] = key ? `${this.#keys[depth - 1]}/${key}` : this.#keys[depth - 1];
    if (key !== undefined) this.log.append(scope, this.#keys[depth], textOf(element, value));
  }

  #openStructure(element: string, attributes: Record<string, string>): void {
    const depth = this.#depth;
    if (depth === 1) {
      if (element === "log") return;
      throw new InputError(
        "not-a-log",
        `${this.#file} holds <${element}>, not an XES <log>. Export the log as XES or CSV.`,
        { file: this.#file, found: "xml", element },
      );
    }
    if (element === "trace" && depth === 2) {
      this.#inTrace = true;
      this.#enter(this.log.openTrace());
    } else if (element === "event" && depth === 3 && this.#inTrace) this.#enter(this.log.openEvent(this.parser.line));
    else if (element === "event" && depth === 2) this.log.strayEvents++;
    else if (element === "event" || element === "trace") throw this.#misplaced(element);
    else if (element === "classifier" && depth === 2) this.log.addClassifier(attributes.name, attributes.keys);
    else if (this.#scope)
      throw this.#fault(
        "attribute-without-key",
        `the attribute ${quoted(element)} has no key. Give it one, or remove it.`,
        { element },
      );
  }

  #enter(scope: Scope | undefined): void {
    this.#scope = scope;
    this.#scopeDepth = this.#depth;
  }

  #close(): void {
    if (this.#depth-- !== this.#scopeDepth || !this.#scope) return;
    this.#inTrace = this.#depth === 2;
    this.#enter(this.#inTrace ? this.log.traces : undefined);
  }

  #misplaced(element: string): InputError {
    return this.#fault(
      "misplaced-element",
      `<${element}> may not stand here. Events belong in a trace, and traces in the log.`,
      { element },
    );
  }

  #fault(code: string, problem: string, fields: Fields): InputError {
    return lineError(code, this.#file, this.parser.line, problem, fields);
  }
}

function textOf(element: string, value = ""): string {
  if (element === "boolean") return value === "1" ? "true" : value === "0" ? "false" : value;
  return element === "float" && value === "NaN" ? "" : value;
}
