import { findContext } from "../../context/find-settings.ts";
import { FLAG_KINDS, type FlagKind, flagKindsOf, type Note } from "../../context/flags.ts";
import { contextOf } from "../../context/log-context.ts";
import type { ContextChoices } from "../../context/settings.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { folded, quoted } from "../../core/words.ts";
import type { Attribute, EventLog } from "../../log/log.ts";

/** What rules call each flag, and what a log needs for it beside times. */
export const FLAG_COLUMNS: Record<FlagKind, { readonly name: string; readonly needs: string }> = {
  sameAmount: { name: "repeated amount", needs: "a party and an amount" },
  sameReference: { name: "repeated reference", needs: "a reference" },
  split: { name: "split amount", needs: "a party, and amounts that show an approval limit" },
  sharedAccount: { name: "shared bank account", needs: "a party and a bank account" },
  newParty: { name: "new party", needs: "a party" },
  dormantParty: { name: "dormant party", needs: "a party" },
  partyJump: { name: "jump in total", needs: "a party and an amount" },
  closedPair: { name: "closed pair", needs: "a party and people" },
};

const TEXTS = ["", "false", "true"];

export const flagNamed = (name: string): FlagKind | undefined =>
  FLAG_KINDS.find((kind) => folded(FLAG_COLUMNS[kind].name) === folded(name));

export const raises = (note: Note | undefined, kind: FlagKind): boolean =>
  !!note?.flags.some((flag) => flag.kind === kind);

/** A column that is true at the events that raise a kind of flag. */
export function flagColumn(log: EventLog, kind: FlagKind, choices?: ContextChoices): Attribute {
  const { name, needs } = FLAG_COLUMNS[kind];
  const settings = findContext(log, choices);
  if (!settings || !flagKindsOf(settings).includes(kind))
    throw new InputError(
      "flag-not-tested",
      said`${quoted(name)} needs times and ${needs}, which were not found in ${log.name}. Name ${option(optionFor(kind))} if it has that column.`,
      { file: log.name, column: name },
    );
  const { codes, notes } = contextOf(log, settings);
  const codeOf = notes.map((note) => TEXTS.indexOf(String(raises(note, kind))));
  const column = { name, type: "category", level: "event", perCase: false, decimalMark: "." } as const;
  return { ...column, codes: codes.map((code) => codeOf[code]), texts: TEXTS };
}

export const optionFor = (kind: FlagKind): keyof ContextChoices =>
  kind === "sameReference" ? "referenceColumn" : "partyColumn";
