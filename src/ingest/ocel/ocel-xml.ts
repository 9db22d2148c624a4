import { SaxesParser } from "saxes";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import { type Entry, ObjectLog } from "./object-log.ts";

/** In <log><events><event>, and <log><objects><object>. Their attributes and relations lie two further down. */
const ENTRY_DEPTH = 3;

export async function objectLogOfXml({ name: file, chunks }: TextSource): Promise<ObjectLog> {
  const log = new ObjectLog(file);
  const parser = new SaxesParser();
  const malformed = (fault: string): never => {
    const problem = `the XML is malformed or cut short (${fault}). Export or download the file again.`;
    throw lineError("malformed-xml", file, parser.line, problem, { fault });
  };
  let [depth, sinceTag] = [0, 0];
  let entry: Entry | undefined;
  let attribute: { name: string; time?: string; value: string } | undefined;
  parser.on("error", ({ message }) => malformed(message.replace(/^\d+:\d+: |\.$/g, "")));
  parser.on("opentag", ({ name: element, attributes: given }) => {
    sinceTag = 0;
    if (++depth > LIMITS.nesting) malformed(`elements nest over ${LIMITS.nesting} deep`);
    if (depth === ENTRY_DEPTH && /(^|:)(event|object)$/.test(element)) {
      const [id, type, time] = [given.id, given.type, given.time].map((text = "") => text.trim());
      entry = { id, type, time, values: [], objectIds: [], line: parser.line };
    } else if (!entry) return;
    // The standard's <relationship> is <object> or <relobj> in its earlier drafts.
    else if (given["object-id"] !== undefined) entry.objectIds.push(given["object-id"].trim());
    else if (given.name !== undefined) attribute = { name: given.name.trim(), time: given.time, value: "" };
  });
  const addText = (text: string): void => {
    if (attribute) attribute.value += text;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", ({ name: element }) => {
    if (attribute) entry?.values.push(attribute);
    attribute = undefined;
    if (depth-- !== ENTRY_DEPTH || !entry) return;
    log.addEntry(element.endsWith("event") ? "event" : "object", entry);
    entry = undefined;
  });
  for await (const chunk of chunks) {
    sinceTag += chunk.length;
    if (sinceTag > LIMITS.rowLength) malformed("a tag or text runs on for over 4 million characters");
    parser.write(chunk);
  }
  parser.close();
  return log;
}
