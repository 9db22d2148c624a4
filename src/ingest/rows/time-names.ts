// What the name of a column says about the times in it.
import { folded, wordsOf } from "../../core/words.ts";
import { isPlanName } from "../time/planned-dates.ts";

/** SAP's fields pair up by their endings, as ERDAT and ERZET or CPUDT and CPUTM do. */
const CLOCK_WORD =
  /(timeofday|time|uhrzeit|u?zeit|zet|uhr|tims?|tm|hour|tijd|kellonaika|aika|klokken|klokkeslæt|klo|kello|tid|heure|hora|hh?mm?ss?|hhmm|clock|godzina|saat|čas|idő|время|時刻|時間|时间|시간)$|^kl$|^(time|heure|hora|ora|uhrzeit)(of|de)?/;
const DATE_WORD = /(date|datum|dat|dt|day|tag|dato|pvm|päivä|fecha|data|日付|日期)$|^(date|fecha|data|datum)(of|de)?/;
const LENGTH_OF_TIME = /duration|dauer|elapsed|spent|(lead|cycle|wait|waiting|processing|response|throughput)time/;

export function isClockName(name: string): boolean {
  return CLOCK_WORD.test(folded(name));
}

/** Whether a name is that of the time of day for a date: by its words, or as ISDZ is for ISDD and "Created at" for "Created on". */
export function isClockNameFor(name: string, dateName: string): boolean {
  const [clock, date] = [/^(.*?)(z?t|z|at|um)$/.exec(folded(name)), /^(.*?)(d[at]?|on|am)$/.exec(folded(dateName))];
  return isClockName(name) || (clock !== null && clock[1] === date?.[1]);
}

/** Whether plain numbers under this name could be the time of an event. */
export function mayNameTime(name: string): boolean {
  return /time|zeit|tick|clock|elapsed|second|minute|hour|day|^ts?$/.test(folded(name)) && !/duration/i.test(name);
}

export function isDurationName(name: string): boolean {
  return LENGTH_OF_TIME.test(folded(name));
}

/** What a date and its time of day have in common: "posting" for Posting Date and Posting Time. */
export function subjectOf(name: string): string {
  return folded(name).replace(isClockName(name) ? CLOCK_WORD : DATE_WORD, "");
}

const EDGE_WORDS = {
  start: "started|start|beginn|begin|began|begun|from|von|anfang|début|debut|inicio|início|inizio|начало|開始|开始",
  end: "ended|ende|end|finished|finish|completed|completion|complete|stopped|stop|until|to|bis|einde|eind|fine|fin|fim|slut|окончание|終了|完了|结束|完成",
};
const TIME_WORDS =
  "timestamp|datetime|time|date|dttm|utc|ts|dt|at|on|zeitpunkt|zeitstempel|zeit|datum|tijd|fecha|data|de|時刻|日時|时间";
const WORK_WORDS = "activity|event|task|step|work|operation|op|actual|processing|execution";
const PLAIN_WORDS = `(?:${TIME_WORDS}|${WORK_WORDS})*`;
const EDGES = Object.entries(EDGE_WORDS).map(([edge, words]) => ({
  edge: edge as keyof typeof EDGE_WORDS,
  plain: new RegExp(`^${PLAIN_WORDS}(?:${words})${PLAIN_WORDS}$`),
  last: new RegExp(`^(.*?)(?:${words})(?:${TIME_WORDS})*$`),
  first: new RegExp(`^(?:${words})(.*)$`),
}));

/** Which end of some work a name speaks of, and of what work: "repair" for repair_start, and "" for timestamp_start. */
export function edgeOf(name: string): { edge: "start" | "end"; work: string } | undefined {
  const text = folded(name).slice(0, 60);
  for (const { edge, plain, last, first } of EDGES) {
    const work = plain.test(text) ? "" : (last.exec(text) ?? first.exec(text))?.[1];
    if (work !== undefined) return { edge, work };
  }
  return undefined;
}

/** Words that may as well speak of a whole case as of one piece of work, so that the values must confirm them. */
const OPPOSITES = [
  ["open(ed)?", "closed?"],
  ["in", "out"],
  ["arriv(al|ed)", "depart(ure|ed)"],
  ["ent(ry|ered|er)", "exit(ed)?|left"],
  ["assigned|claimed|start(ed)?", "completed?|finished|done"],
  ["beg", "end"],
  ["isd", "ied"],
].map((words) => words.map((word) => new RegExp(`^(${word})|(${word})(${TIME_WORDS})*$`)));

/** Whether two names could be those of a start and its end, as "time in" and "time out" or "time" and "time end" are. */
export function mayBeEdges(start: string, end: string): boolean {
  const names = [start, end].map((name) => folded(name).slice(0, 60));
  // XES's own time is the event's, whatever else it has.
  if (names[0] === "timetimestamp") return false;
  if (new RegExp(`^${PLAIN_WORDS}$`).test(names[0])) return edgeOf(end)?.edge === "end" && !edgeOf(end)?.work;
  return OPPOSITES.some((words) => {
    const [first, second] = words.map((word, at) => word.test(names[at]) && names[at].replace(word, ""));
    return first !== false && first === second;
  });
}

/** Whether a name says that its dates are planned or describe something else, so that they time no event. */
export function namesNoEvent(name: string): boolean {
  return isPlanName(name) || wordsOf(name).some((word) => /^dob$|birth/.test(word));
}
