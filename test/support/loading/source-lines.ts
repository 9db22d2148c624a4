// Vitest corrects the positions in a stack only for the files that it has transformed itself.
import { findSourceMap } from "node:module";

const prepare = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) =>
  prepare(error, sites).replace(/(file:\S+\/src\/\S+\.ts):(\d+):(\d+)/g, (place, url, line, column) => {
    const entry = findSourceMap(url)?.findEntry(line - 1, column - 1);
    return entry?.originalSource ? `${url}:${entry.originalLine + 1}:${entry.originalColumn + 1}` : place;
  });
