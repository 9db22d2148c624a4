import { InputError } from "../core/errors.ts";
import { counted, listed, quoted } from "../core/words.ts";
import { casePlaces, type EventLog } from "../log/log.ts";
import { unwrappedId } from "./label-ids.ts";
import { idShapeTest, namesNormals, parseLabel } from "./labels.ts";

/** What a pasted text holds. */
export interface PastedIds {
  readonly ids: readonly string[];
  /** Each says what was left out. */
  readonly doubts: readonly string[];
}

interface Line {
  /** From the start of the line: ids of the log, and pieces that look like one. */
  readonly pieces: readonly string[];
  readonly separators: ReadonlySet<string>;
  /** What follows the first piece, and whether all of that is in `pieces`. */
  readonly rest: string;
  readonly isList: boolean;
}

/** An id may hold so many spaces or commas, unless it has a line to itself. */
const MOST_WORDS = 8;

/**
 * Reads ids as a person pastes them: one on a line, or a list with one kind of separator. Of any other line only the
 * start counts, since an amount or a remark may hold the id of another case.
 */
export function pastedIds(log: EventLog, text: string): PastedIds {
  const places = casePlaces(log);
  const looksLikeId = idShapeTest(log);
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => lineOf(log, line, looksLikeId));
  const wide = lines.filter(({ rest }) => rest);
  const word = wide
    .map(({ rest }) => rest.split(/[,;\t]/)[0])
    .find((rest) => !places.has(unwrappedId(log, rest)) && (parseLabel(rest) === "normal" || /^label$/i.test(rest)));
  const heading = lines.map(({ pieces }) => pieces[0]).find((piece) => !places.has(piece) && namesNormals(piece));
  const refused = word ?? heading;
  if (refused)
    throw new InputError(
      "pasted-label-table",
      `${quoted(refused)} looks like part of a table of labels. Paste only the ids of deviants, or drop the table as a file.`,
      { value: refused },
    );
  const isTable =
    lines.length > 1 &&
    (wide.some(({ isList, separators }) => !isList || separators.has(" ") || separators.has("\t")) ||
      lines.every(({ pieces }) => pieces.length === lines[0].pieces.length));
  // Where ids hold spaces, two words may as well be one id that the log lacks.
  const hasSpaces = log.caseIds.some((id) => id.includes(" "));
  const isWhole = ({ isList, separators }: Line): boolean => isList && !isTable && !(hasSpaces && separators.has(" "));
  const pieces = [...new Set(lines.flatMap((line) => (isWhole(line) ? line.pieces : line.pieces[0])))];
  const strays = pieces.filter((piece) => !places.has(piece));
  const rests = wide.filter((line) => !isWhole(line)).map(({ rest }) => rest);
  const doubts = [
    strays.length && `Left out what is no case of this log: ${listed(strays, 20)}.`,
    rests.length && `Read only the first id of ${counted(rests.length, "line")}, and left out ${listed(rests)}.`,
  ].filter((doubt) => doubt !== 0);
  const ids = pieces.filter((piece) => places.has(piece));
  if (!ids.length)
    throw new InputError(
      "no-pasted-ids",
      `The text holds no id of a case. ${strays.length ? `${doubts[0]} ` : ""}Ids look like ${quoted(log.caseIds[0])}.`,
      { strays: strays.slice(0, 20) },
    );
  return { ids, doubts };
}

function lineOf(log: EventLog, given: string, looksLikeId: (text: string) => boolean): Line {
  const places = casePlaces(log);
  const line = places.has(given) ? given : given.replace(/^([•*>-]+|\d+[.)])\s+/, "");
  const whole = { pieces: [unwrappedId(log, line)], separators: new Set<string>(), rest: "", isList: true };
  if (places.has(whole.pieces[0])) return whole;
  // Words stand at the even places, and what parts them at the odd ones.
  const parts = line.split(/([\s,;]+)/);
  const [pieces, separators] = [[] as string[], new Set<string>()];
  let [at, rest] = [0, ""];
  while (at < parts.length && parts[at]) {
    const textTo = (end: number): string => unwrappedId(log, parts.slice(at, end + 1).join(""));
    const ends = Array.from({ length: MOST_WORDS }, (_, words) => at + 2 * words).filter((end) => parts[end]);
    // A word without a digit is taken for a remark, also where ids are words.
    const end = ends.findLast((end) => places.has(textTo(end)) || (/\d/.test(textTo(end)) && looksLikeId(textTo(end))));
    if (end === undefined) break;
    if (at) separators.add(/[,;\t]/.exec(parts[at - 1])?.[0] ?? " ");
    else rest = parts.slice(end + 2).join("");
    pieces.push(textTo(end));
    at = end + 2;
  }
  return pieces.length ? { pieces, separators, rest, isList: !parts[at] && separators.size <= 1 } : whole;
}
