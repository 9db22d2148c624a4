import { type Message, message, option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { faultError } from "../rows/bad-rows.ts";
import { SPREADSHEET_DAYS, type TimeUnit } from "./counted-times.ts";
import { midnight } from "./stamp.ts";

/** Where nearly all of a log lies whose unit was guessed right, and the longest that it then lasts. */
const LIKELY = { from: midnight(1985, 1, 1), to: midnight(2050, 1, 1), span: midnight(1990, 1, 1) };
/** YYYYMMDDhh and YYMMDDhhmm, which as seconds since 1970 would be in 2030 or later. */
const DATE_DIGITS = /^(20\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d|(19|[23]\d)(0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d)$/;

/** The unit of a column of numbers, guessed from the size of the first and then held against all. */
export class UnitGuess {
  readonly #unit: TimeUnit;
  readonly #first: { readonly column: string; readonly value: string };
  readonly #line: number;
  #mayBeDates = true;

  constructor(unit: TimeUnit, first: { column: string; value: string }, line: number) {
    this.#unit = unit;
    this.#first = first;
    this.#line = line;
  }

  /** Whether another number fits. Elapsed time grows through sizes that pass for days and then for seconds. */
  admits(unit: TimeUnit, text: string): boolean {
    this.#mayBeDates &&= DATE_DIGITS.test(text);
    return (unit === SPREADSHEET_DAYS) === (this.#unit === SPREADSHEET_DAYS);
  }

  /** Refuses an unlikely reading. The seconds of a day, for one, have the size of a spreadsheet's day numbers. */
  check(times: Float64Array, { file, notices }: { file: string; notices: Message[] }): void {
    const step = Math.ceil(times.length / 2000);
    const sorted = times.filter((time, at) => at % step === 0 && time > 0).sort();
    if (!sorted.length) return;
    const margin = Math.floor(sorted.length / 50);
    const [first, last] = [sorted[margin], sorted[sorted.length - 1 - margin]];
    const period = [first, last].map((time) => new Date(time).toJSON().slice(0, 10)).join(" to ");
    const [fields, isDays] = [this.#first, this.#unit === SPREADSHEET_DAYS];
    const reading = `${isDays ? "a spreadsheet's days" : `${this.#unit.name} since 1970`}, from ${period}`;
    const elapsed = said`If they are elapsed time, add its unit, such as ${option("timeUnit", "seconds")}.`;
    if (this.#mayBeDates || first < LIKELY.from || (isDays && (last > LIKELY.to || last - first > LIKELY.span))) {
      const problem = `${quoted(fields.column)} holds plain numbers such as ${quoted(fields.value)}, which would be ${reading}`;
      const confirm = said`If that is right, add ${option("timeUnit", this.#unit.name)}.`;
      const remedy = said`${confirm} ${isDays ? elapsed : said`If they are dates, give their pattern with ${option("dateFormat")}.`}`;
      throw faultError(file, this.#line, { code: "unknown-unit", problem, remedy, fields });
    }
    if (isDays && !/[.,]/.test(fields.value))
      notices.push(
        message("unit-guessed", said`Read the numbers in ${quoted(fields.column)} as ${reading}. ${elapsed}`, fields),
      );
  }
}
