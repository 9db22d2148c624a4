import { withNotices } from "../../core/messages.ts";
import { matcherOf } from "../../log/column-names.ts";
import type { EventLog } from "../../log/log.ts";
import type { SourceOptions } from "../read-source.ts";
import type { JoinReport } from "./join-report.ts";
import type { JoinRequest } from "./join-request.ts";
import { joinTable } from "./join-table.ts";
import { keyColumnsOf } from "./keys.ts";
import { namesInKeys, planJoins } from "./plan-joins.ts";

export interface JoiningOptions extends SourceOptions {
  /** Hears the columns that could be the key of each table, also when its join is then refused. */
  readonly onTable?: (names: { logColumns: string[]; columns: string[] }) => void;
  /** Hears how each table fits. */
  readonly onJoin?: (report: JoinReport) => void;
}

/** Has `read` read a log, and joins the tables that are asked for or that `like` remembers. */
export async function withTables(
  read: (options: SourceOptions) => Promise<EventLog>,
  requests: readonly JoinRequest[],
  logPath: string | undefined,
  options: JoiningOptions,
): Promise<EventLog> {
  const { like, decimalMark } = options;
  const remembered = like?.joins ?? [];
  const [given, recalled] = [[options.ignore ?? []].flat(), like?.ignore ?? []];
  // A key that is to be ignored is read all the same, and left out once it has served.
  const keyNames = namesInKeys([...requests, ...remembered]);
  const sparesKeys = (glob: string): boolean => !keyNames.some(matcherOf([glob]));
  const [ignore, earlier] = [given.filter(sparesKeys), recalled.filter(sparesKeys)];
  let log = await read({ ...options, ignore, like: like && { ...like, ignore: earlier } });

  const globs = [...new Set([...recalled, ...given])];
  const isLeftOut = matcherOf(globs);
  const isIgnored = (column: string): boolean => isLeftOut(column) && !matcherOf(keyNames)(column);
  const names = keyColumnsOf(log).map(({ name }) => name);
  const { joins, notices } = await planJoins({ ...options, requests, remembered, names, isIgnored, logPath });
  log = { ...log, ...withNotices([...log.codedNotices, ...notices]) };
  for (const join of joins) {
    options.onTable?.({ logColumns: keyColumnsOf(log).map(({ name }) => name), columns: [...join.table.names] });
    const joined = joinTable(log, join, { decimalMark, isIgnored });
    options.onJoin?.(joined.report);
    log = joined.log;
  }

  const { layout } = log;
  const ignored = [...layout.ignored, ...log.attributes.map(({ name }) => name).filter(isLeftOut)];
  const resourceColumn = ignored.includes(layout.resourceColumn ?? "") ? undefined : layout.resourceColumn;
  return {
    ...log,
    layout: { ...layout, ignore: globs, ignored, resourceColumn },
    attributes: log.attributes.filter(({ name }) => !isLeftOut(name)),
  };
}
