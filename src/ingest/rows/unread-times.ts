// Notices about columns that may hold times, and were not read as such.
import { message, option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { lacksClock, type Moment, mayBeClocks } from "../time/clock-columns.ts";
import { mayBeRoundedTime } from "../time/counted-times.ts";
import { givenText, whyNoTime } from "../time/time-format.ts";
import type { FreeColumns } from "./free-columns.ts";
import { isDurationName } from "./time-names.ts";

/** Says which column might give the time of day that a date lacks, where nothing settles it. */
export function notePossibleClock({ all, names, values, settings }: FreeColumns, time: Moment): void {
  if (time.clock !== undefined || settings.unit || !lacksClock(values(time.column))) return;
  const clock = all.find((column) => !isDurationName(names[column]) && mayBeClocks(values(column)));
  if (clock === undefined) return;
  const [date, column, value] = [names[time.column], names[clock], values(clock).find(givenText) ?? ""];
  const remedy = said`If it is, give ${option("timeColumn", `${date}+${column}`)}.`;
  const wording = said`${quoted(date)} has no time of day, and ${quoted(value)} in ${quoted(column)} could be one. ${remedy}`;
  settings.notices.push(message("possible-clock", wording, { column, value }));
}

/** Says why a table has no times, if a spreadsheet seems to have rounded them. They might also be long ids. */
export function noteRoundedTimes({ all, names, values, settings }: FreeColumns): void {
  const rounded = all.find((column) => 2 * values(column).filter(mayBeRoundedTime).length > values(column).length);
  if (rounded === undefined) return;
  const [column, value] = [names[rounded], values(rounded).find(mayBeRoundedTime) ?? ""];
  const { code, remedy } = whyNoTime(value, settings);
  const wording = said`${quoted(value)} in ${quoted(column)} may be a time that a spreadsheet has rounded. ${remedy}`;
  settings.notices.push(message(code, wording, { column, value }));
}
