// Which case of a log an id in the labels means.
import { withoutFormulaGuard } from "../core/files/csv-cell.ts";
import { once } from "../core/once.ts";
import { quoted } from "../core/words.ts";
import { idSpelling, visibleText, withoutFormula } from "../log/id-spelling.ts";
import { casePlaces, type EventLog } from "../log/log.ts";
import { categoryOf } from "../log/values.ts";

/** An id as the log has it: as given or, failing that, without what a spreadsheet, a mail or a list has put around it. */
export function unwrappedId(log: EventLog, given: string): string {
  const places = casePlaces(log);
  if (places.has(given)) return given;
  const plain = given.replace(/\p{Cf}|^([•*>-]+|\d+[.)])\s+|^\[?['"]?|['"]?\]?$/gu, "");
  const unguarded = withoutFormulaGuard(given);
  return !places.has(unguarded) && places.has(plain) ? plain : unguarded;
}

/** The same for a cell that is known to hold an id, so that 4500.00 is no amount. */
export function idInLog(log: EventLog, given: string): string {
  const id = unwrappedId(log, given);
  return casePlaces(log).has(id) ? id : (respelledId(log, given) ?? id);
}

/** A label on the wrong case is worse than none, so 007 stays another id than 7. */
function spellingWithZeros(id: string): string {
  return (/^0+(?=\d)/.exec(withoutFormula(visibleText(id)))?.[0] ?? "") + idSpelling(id);
}

const spellings = new WeakMap<readonly string[], Map<string, string | undefined>>();

/** The log's id that differs from `given` only as tools spell ids, such as 17 for 17.0. None if several do. */
function respelledId({ caseIds }: EventLog, given: string): string | undefined {
  const ids = once(spellings, caseIds, () => {
    const bySpelling = new Map<string, string | undefined>();
    for (const id of caseIds) {
      const spelling = spellingWithZeros(id);
      bySpelling.set(spelling, bySpelling.has(spelling) ? undefined : id);
    }
    return bySpelling;
  });
  return ids.get(spellingWithZeros(given));
}

export function zerosHint(unmatched: readonly string[], log: EventLog): string | undefined {
  const bare = (id: string): string => categoryOf(withoutFormula(id)).replace(/^0+/, "").toLowerCase();
  const wanted = new Map(unmatched.map((id) => [bare(id), id]));
  const near = log.caseIds.find((id) => wanted.has(bare(id)));
  if (near === undefined) return undefined;
  return `Ids are exact text: the log has ${quoted(near)}, the labels ${quoted(wanted.get(bare(near)) ?? "")}.`;
}
