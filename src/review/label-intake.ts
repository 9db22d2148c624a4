import { InputError } from "../core/errors.ts";
import { listed, quoted } from "../core/words.ts";
import { type CaseLabel, idInLog, matchLabels } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import type { Desk } from "./desk.ts";
import type { Imported } from "./import-schemas.ts";

/** Adds the labels that differ from earlier imports. Those without a case are kept for a later log. */
export function importLabels(
  desk: Desk,
  log: EventLog,
  given: readonly CaseLabel[],
  from: string,
  reviewer: string = desk.reviewer,
): Imported {
  const { ledger, store } = desk;
  const { notices } = matchLabels(log, given);
  const labels = new Map(
    given.flatMap(({ case: id, label, decidedEvent, picked }) =>
      label === "unlabelled" ? [] : [[idInLog(log, id), { action: label, decidedEvent, picked }] as const],
    ),
  );
  const importedAs = (id: string): string | undefined =>
    ledger.historyOf(id).findLast((own) => own.source === "import" && own.action !== "undo" && !ledger.isUndone(own))
      ?.action;
  const common = { reviewer, source: "import", note: from, edition: store.editions.length } as const;
  const drafts = [...labels]
    .filter(([id, { action }]) => importedAs(id) !== action)
    .map(([id, own]) => ({ case: id, ...own, ...common }));
  const firstEntry = store.entries.length + 1;
  if (drafts.length) desk.append(drafts);
  const deviant = [...labels.values()].filter(({ action }) => action === "deviant").length;
  return { deviant, normal: labels.size - deviant, firstEntry, added: drafts.length, notices: [...notices] };
}

/** Imports ids as a person pastes them. A comma or a space parts two ids, unless it is inside one of the log's. */
export function importPasted(desk: Desk, text: string, reviewer?: string): Imported {
  const { log, places } = desk.neededBook();
  const pieces = [/[\r\n]+/, /[,;\t]/, /\s+/]
    .reduce(
      (texts, separator) =>
        texts.flatMap((own) => (places.has(own) ? own : own.split(separator).map((piece) => piece.trim()))),
      [text],
    )
    .map((piece) => idInLog(log, piece))
    .filter(Boolean);
  const strays = [...new Set(pieces.filter((piece) => !places.has(piece)))];
  const word = strays.find((piece) => /^["']?(normal|regular|no|false|0|label)["']?$/i.test(piece));
  if (word)
    throw new InputError(
      `${quoted(word)} looks like part of a table of labels. Paste only the ids of deviants, or drop the table as a file.`,
    );
  const labels = pieces.map((id): CaseLabel => ({ case: id, label: "deviant" }));
  // This refuses a text without any id, and says what ids look like.
  matchLabels(log, labels);
  const imported = importLabels(
    desk,
    log,
    labels.filter((own) => places.has(own.case)),
    "pasted ids",
    reviewer,
  );
  return {
    ...imported,
    notices: strays.length ? [`Left out what is no case of this log: ${listed(strays, 20)}.`] : [],
  };
}

/** Takes back the entries of one import, and says how many there were. */
export function undoImport(desk: Desk, firstEntry: number, added: number, reviewer: string = desk.reviewer): number {
  const drafts = desk.store.entries
    .slice(firstEntry - 1, firstEntry - 1 + added)
    .filter((own) => own.source === "import" && own.action !== "undo" && !desk.ledger.isUndone(own))
    .map((own) => ({ reviewer, case: own.case, action: "undo", source: "import", undoes: own.id }) as const);
  return desk.append(drafts).length;
}
