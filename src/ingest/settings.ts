import { matcherOf } from "../log/column-names.ts";
import type { Layout, LogChoices } from "../log/log.ts";
import { localClock } from "../log/time-zone.ts";
import { dateFormatOf } from "./time/date-pattern.ts";
import type { TimeSettings } from "./time/time-column.ts";
import { timeFormatOf } from "./time/time-format.ts";

export interface LogOptions extends LogChoices {
  /** How an earlier log was read, such as a model's `layout`. It is followed wherever it fits this log. */
  readonly like?: Layout;
  /** Hears the names of the columns and sheets, also when the reading then fails. */
  readonly onNames?: (names: { columns: readonly string[] } | { sheets: readonly string[] }) => void;
}

/** The user's choices, checked once and ready for the readers. */
export interface ReadSettings extends TimeSettings {
  readonly choices: LogOptions;
  readonly remembered?: Layout;
  readonly ignore: readonly string[];
  readonly isIgnored: (column: string) => boolean;
}

export function readSettings(file: string, options: LogOptions): ReadSettings {
  const { like } = options;
  const ignore = [...new Set([...(like?.ignore ?? []), ...[options.ignore ?? []].flat()])];
  const timeZone = options.timeZone ?? like?.timeZone;
  return {
    file,
    choices: options,
    remembered: like,
    ignore,
    isIgnored: matcherOf(ignore),
    timeZone,
    clock: localClock(timeZone),
    order: options.dateFormat === undefined ? undefined : dateFormatOf(options.dateFormat).order,
    // What the user says of this log's times replaces all that is remembered of an earlier one's.
    ...timeFormatOf(like && (options.dateFormat ?? options.timeUnit) === undefined ? like : options),
    likelyOrder: like?.dateOrder,
    notices: [],
  };
}
