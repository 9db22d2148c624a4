import { type Message, message, option, said } from "../../core/messages.ts";
import { counted, listed } from "../../core/words.ts";
import type { TextColumn } from "../../log/log.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { LIMITS } from "../limits.ts";

export const NAME = "concept:name";
const UNNAMED = "(no name)";

/** A key that holds spaces should be in quotes, but often is not. Then the longest of the `known` keys that fits is meant. */
export function classifierKeys(written: string, known: readonly string[]): string[] {
  const longestFirst = known.toSorted((a, b) => b.length - a.length);
  const keys: string[] = [];
  for (let rest = written.trim(); rest && keys.length < LIMITS.attributes; ) {
    const [word, inQuotes] = /^(?:'([^']*)'|\S+)/.exec(rest) as RegExpExecArray;
    const key = longestFirst.find((name) => rest.startsWith(name) && !rest[name.length]?.trim());
    keys.push(key ?? inQuotes ?? word);
    rest = rest.slice((key ?? word).length).trimStart();
  }
  return keys;
}

/** A distinct id for each trace. */
export function traceIds(ids: TextColumnBuilder | undefined, traces: number, notices: Message[]): string[] {
  if (ids?.texts.length === traces + 1 && ids.texts.every((_, code) => !code || ids.code(code - 1) === code)) {
    return ids.texts.slice(1);
  }
  const taken = new Set<string>();
  const repeated: string[] = [];
  let unnamed = 0;
  for (let trace = 0; trace < traces; trace++) {
    const given = ids?.texts[ids.code(trace)];
    let id = given || `trace ${trace + 1}`;
    if (!given) unnamed++;
    if (taken.has(id)) repeated.push(id);
    while (taken.has(id)) id = `${id} (trace ${trace + 1})`;
    taken.add(id);
  }
  if (unnamed)
    notices.push(
      message("unnamed-traces", `No name is given for ${counted(unnamed, "trace")}; they go by their number.`, {
        traces: unnamed,
      }),
    );
  if (repeated.length)
    notices.push(
      message("repeated-trace-names", `Later traces that repeat a name get their number added: ${listed(repeated)}.`, {
        traces: repeated.length,
      }),
    );
  return [...taken];
}

/** The activity of each event, from one attribute or from the several of a classifier. */
export function activityNames(parts: readonly TextColumnBuilder[], events: number, notices: Message[]): TextColumn {
  const column = parts.length === 1 ? parts[0] : new TextColumnBuilder(NAME);
  let unnamed = 0;
  for (let event = 0; event < events; event++) {
    if (parts.length > 1) column.set(event, parts.map((part) => part.texts[part.code(event)]).join("+"));
    if (column.code(event)) continue;
    column.set(event, UNNAMED);
    unnamed++;
  }
  if (unnamed) {
    const remedy = said`Pick another attribute with ${option("activityColumn")}.`;
    notices.push(
      message(
        "unnamed-events",
        said`No activity is given for ${counted(unnamed, "event")}, now "${UNNAMED}". ${remedy}`,
        { events: unnamed },
      ),
    );
  }
  return column.finish(events);
}
