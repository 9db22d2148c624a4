// The ways to write a time. Each is a regular expression whose groups name the parts, as is a user's own pattern.
import { DAY, type DateOrder, HOUR } from "../../log/time-units.ts";
import { fullYear, midnight, type Stamp, setClock, setDate, setOffset } from "./stamp.ts";

const { raw } = String;

export const WORD = "[a-zà-ÿ]{3,10}";
export const HALF = raw`[ap]\.? ?m\.?|[上下]午|午[前後]|오[전후]`;
export const ZONE = raw`(?<zone>[a-z]{1,5}|[a-z]+/[\w/+-]+)?(?: ?(?<sign>[+-])(?<zoneHour>\d\d?):?(?<zoneMinute>\d\d)?(?:\[[\w/+-]+\]| \([^)]+\)| [a-z]{3,5})?|\[[\w/+-]+\])?`;

/** In English, German, Dutch, French, Spanish and Italian. Any word at all would make a date of "Invoice 14.03.2024". */
const WEEKDAYS = `(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[a-z]+(?:tag|dag)|mittwoch|m[oia]|d[io]|[fv]r|[sz][ao]|wo|(?:lun|mar|m[ei]é?r|jeu|ven|sam|gio)(?:[a-z]*(?:d[iì]|es))?|mié|jue(?:ves)?|vie(?:rnes)?|s[aá]b(?:a[dt]o)?|dim(?:anche)?|dom(?:ingo|enica)?`;
const WEEKDAY = raw`(?:(?:${WEEKDAYS})\.?,? )?`;
/** In Chinese, Japanese and Korean, it follows the date. */
const LATE_WEEKDAY = raw`(?: ?(?:\(.\)|星期.|周.|.曜日|.요일))?`;
const YEAR = raw`(?<year>\d{4}|\d\d)(?!\d)`;
const MONTH = raw`(?<month>${WORD})\.?`;
const DAY_OF_MONTH = raw`(?<day>\d\d?)(?:st|nd|rd|th|\.)?`;
const DATES = [
  raw`(?<first>\d{4}|\d\d?)(?<mark>[-/.]) ?(?<middle>\d\d?)\k<mark> ?(?<last>\d{4}|\d\d?)(?!\d)\.?${LATE_WEEKDAY}`,
  raw`(?<year>\d{4})(?<mark>[_: ])(?<month>\d\d)\k<mark>(?<day>\d\d)(?=[_: ]\d)`,
  raw`(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?=[-T _/:]\d|\d{6}(?:\.\d+)?[+-]\d{4}$)`,
  raw`${DAY_OF_MONTH}(?:[-/ ]| de )?${MONTH},?(?:[-/ ]| de )?${YEAR}`,
  raw`${MONTH}[-/ ]${DAY_OF_MONTH},?[-/ ]${YEAR}`,
  raw`(?<year>\d{4})[-/ ]${MONTH}[-/ ]${DAY_OF_MONTH}(?!\d)`,
  raw`${YEAR} ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日号일]${LATE_WEEKDAY}`,
  // As Oracle writes a date in Chinese.
  raw`(?<day>\d\d?)-(?<month>\d\d?)月 ?-${YEAR}`,
];
const SECONDS = raw`(?:(?:[:._-]|[分분] ?)?(?<second>\d\d|\d(?=[秒초]))(?:[.,:](?<fraction>\d+))?)?`;
const MINUTES = raw`(?:(?:[:.h]|[-_](?=\d\d[-_])|[時时点시] ?)?(?<minute>\d\d|\d(?=[分분:]))${SECONDS})?[時时点시分분秒초]?`;
const CLOCK = raw`(?:(?<halfBefore>${HALF}) ?)?(?<hour>\d\d|\d(?!\d))${MINUTES}(?: ?(?<half>${HALF})| uhr)?`;
/** After a mark that dates use too, only minutes show that a clock follows. */
const BEFORE_CLOCK = raw`(?:[T_:]|,? (?:(?:at|um|às?|om|klo?\.?|[гr]\.|T) )?| ?[-–/@|;,]{1,2} ?(?=\d\d?[-:.]\d\d|\d{4})|(?<=[日号일)]|^\d{8}))`;

/** What may follow a date. */
export const CLOCK_AND_ZONE = `(?:${BEFORE_CLOCK}${CLOCK})? ?${ZONE}`;

/** A group that a spelling lacks has this place, which no match fills. */
const NONE = 99;
const NO_PLACES = {
  ...{ first: NONE, mark: NONE, middle: NONE, last: NONE, year: NONE, month: NONE, day: NONE, dayOfYear: NONE },
  ...{ hour: NONE, minute: NONE, second: NONE, fraction: NONE, half: NONE, halfBefore: NONE },
  ...{ zone: NONE, sign: NONE, zoneHour: NONE, zoneMinute: NONE },
};

const SPELLINGS = [
  ...DATES.map((date) => WEEKDAY + date + CLOCK_AND_ZONE),
  // As Java, Unix and Git print a time.
  ...[`${MONTH} ${DAY_OF_MONTH}`, `${DAY_OF_MONTH} ${MONTH}`].flatMap((date) =>
    [raw`?${ZONE} (?<year>\d{4})`, raw`(?<year>\d{4}) ${ZONE}`].map((end) => `${WEEKDAY}${date} ${CLOCK} ${end}`),
  ),
  ...DATES.map((date) => raw`(?=\d\d?:)${CLOCK},? ${WEEKDAY}${date}`),
].map(spelling);

const MONTH_NAMES = [
  /^(jan|jän|ene|gen)/,
  /^f[eé][bv]/,
  /^(mar|mär|mrz|maa|mrt)/,
  /^(apr|avr|abr)/,
  /^(ma[yijg]|mei)/,
  /^(jun|juin|giu)/,
  /^(jul|juil|lug)/,
  /^(aug|aoû|ago)/,
  /^se[pt]/,
  /^o[cktu]t/,
  /^nov/,
  /^d[eéi][cz]/,
];

/** Hours ahead of UTC. Abbreviations that several zones share, such as CST, IST and PST, are left out. */
const ZONE_HOURS = new Map(
  Object.entries({
    "Z UT UTC ETC/UTC GMT WET": 0,
    "CET MEZ BST WEST": 1,
    "CEST MESZ EET SAST": 2,
    "EEST MSK": 3,
    "HKT SGT AWST": 8,
    "JST KST": 9,
    AEST: 10,
    AEDT: 11,
    NZST: 12,
    NZDT: 13,
    EDT: -4,
    "EST CDT": -5,
    MDT: -6,
    "MST PDT": -7,
  }).flatMap(([names, hours]) => names.split(" ").map((name) => [name, hours] as const)),
);

const DAY_OR_MONTH: readonly DateOrder[] = ["day-first", "month-first"];
const ANY_ORDER: readonly DateOrder[] = ["day-first", "month-first", "year-first"];

type Places = typeof NO_PLACES;
type Match = readonly (string | undefined)[];

/** An expression with the place of each part in its matches. Groups with names would take twice as long. */
export interface Spelling {
  readonly expression: RegExp;
  readonly places: Places;
}

export function spelling(source: string): Spelling {
  const places = { ...NO_PLACES };
  let groups = 0;
  const numbered = source.replace(/\(\?<(\w+)>/g, (_, part: keyof Places) => {
    places[part] = ++groups;
    return "(";
  });
  return { expression: new RegExp(`^${numbered.replace(raw`\k<mark>`, `\\${places.mark}`)}$`, "i"), places };
}

/** Reads `written` into `stamp` by the first of the spellings that it fits. */
export function parseSpelled(written: string, stamp: Stamp, spellings: readonly Spelling[] = SPELLINGS): boolean {
  if (written.length > 120) return false;
  // Wide digits and odd spaces become plain ones.
  const text = /[^ -~]| {2}/.test(written) ? written.normalize("NFKC").replace(/\s+/g, " ").trim() : written.trim();

  for (const { expression, places } of spellings) {
    const match = expression.exec(text);
    if (match && readDate(match, places, stamp) && readClock(match, places, stamp) && readZone(match, places, stamp))
      return true;
  }
  return false;
}

function readDate(match: Match, at: Places, stamp: Stamp): boolean {
  const first = match[at.first];
  if (first) {
    const mark = match[at.mark];
    const last = match[at.last] ?? "";
    // The year of .NET's 1/1/0001 is no short one.
    if (/^00\d\d$/.test(last)) {
      setDate(stamp, Number(last), Number(match[at.middle]), Number(first));
      return true;
    }
    setDate(stamp, Number(first), Number(match[at.middle]), Number(last));
    stamp.open = first.length < 4;
    stamp.orders = mark === "-" && last.length === 2 ? ANY_ORDER : DAY_OR_MONTH;
    stamp.customary = mark === ".";
    return first.length === 4 || last.length > 1;
  }
  const [year, month] = [match[at.year], match[at.month]];
  const wholeYear = year?.length === 4 ? Number(year) : fullYear(Number(year));
  if (month === undefined) {
    const date = new Date(midnight(wholeYear, 1, 1) + (Number(match[at.dayOfYear]) - 1) * DAY);
    setDate(stamp, wholeYear, date.getUTCMonth() + 1, date.getUTCDate());
    return date.getUTCFullYear() === wholeYear;
  }
  const isNamed = Number.isNaN(Number(month));
  const number = isNamed ? 1 + MONTH_NAMES.findIndex((name) => name.test(month.toLowerCase())) : Number(month);
  setDate(stamp, wholeYear, number, Number(match[at.day]));
  return number > 0 || !isNamed;
}

function readClock(match: Match, at: Places, stamp: Stamp): boolean {
  const half = match[at.half] ?? match[at.halfBefore];
  const fraction = match[at.fraction];
  let hours = Number(match[at.hour] ?? 0);
  if (half) {
    if (hours > 12) return false;
    hours = (hours % 12) + (/[p下後후]/i.test(half) ? 12 : 0);
  }
  const milliseconds = fraction ? 1000 * Number(`0.${fraction}`) : 0;
  return setClock(stamp, hours, Number(match[at.minute] ?? 0), Number(match[at.second] ?? 0), milliseconds);
}

function readZone(match: Match, at: Places, stamp: Stamp): boolean {
  const zone = match[at.zone];
  const sign = match[at.sign];
  const hours = zone ? ZONE_HOURS.get(zone.toUpperCase()) : undefined;
  if (sign)
    return (
      (!zone || hours === 0) && setOffset(stamp, sign, Number(match[at.zoneHour]), Number(match[at.zoneMinute] ?? 0))
    );
  stamp.offset = (hours ?? Number.NaN) * HOUR;
  if (!zone || hours !== undefined) return true;
  stamp.unclearZone = zone;
  return match[at.hour] !== undefined && /^[A-Z]{3,}$|\//.test(zone);
}
