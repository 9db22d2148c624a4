// Reads one gzipped XES file in a fresh process, and prints the seconds and the peak megabytes.
import { createReadStream } from "node:fs";
import { createGunzip } from "node:zlib";
import { SaxesParser } from "saxes";
import { readLog } from "../src/ingest/read-log.ts";

const [reader, path] = process.argv.slice(2);
const started = performance.now();
if (reader === "offpath") await readLog(path);
else {
  const parser = new SaxesParser();
  parser.on("opentag", () => {});
  const text = createReadStream(path).pipe(createGunzip());
  for await (const chunk of text.setEncoding("utf8")) parser.write(chunk);
  parser.close();
}
console.log(JSON.stringify([(performance.now() - started) / 1000, process.resourceUsage().maxRSS / 1024]));
