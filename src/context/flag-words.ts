import { amount as amountText, lasting, thousands } from "../core/words.ts";
import { bareName } from "../log/log.ts";
import type { Flag, FlagKind } from "./flags.ts";
import type { ContextSettings } from "./settings.ts";

type Names = Record<"party" | "amount" | "reference" | "account", string>;

function namesOf({ party = "", amount = "", reference = "", account = "" }: Partial<ContextSettings> = {}): Names {
  return {
    party: bareName(party),
    amount: bareName(amount),
    reference: bareName(reference),
    account: bareName(account),
  };
}

/** What all cases with a kind of flag have in common, and what the others do instead. */
export function kindWords(settings: ContextSettings | undefined, kind: FlagKind): [what: string, kept: string] {
  const { party, amount, reference, account } = namesOf(settings);
  const limits = settings?.limits.map(thousands).join(" or ");
  const words: Record<FlagKind, [string, string]> = {
    sameAmount: [`Same ${party} and ${amount} as an earlier case`, "are no such repeat"],
    sameReference: [`Same or nearly the same ${reference} as an earlier case`, `have a new ${reference}`],
    split: [
      `Cases of one ${party} within days are each just under ${limits}, and together over it`,
      "are not split so",
    ],
    sharedAccount: [`Same ${account} as another ${party}`, `have one that no other ${party} has`],
    newParty: [`The ${party} is new`, `have a known ${party}`],
    dormantParty: [`The ${party} is back after a long pause`, "follow no such pause"],
    partyJump: [`The recent total ${amount} of the ${party} is far above its usual total`, "show no such jump"],
    closedPair: ["Two people hand cases only to each other", "have people who also work with others"],
  };
  return words[kind];
}

/** One case's flag, such as "Same vendor and amount as PO-17, 3 days earlier". */
export function flagText(settings: ContextSettings | undefined, flag: Flag): string {
  const { party, amount, reference, account } = namesOf(settings);
  const { kind, since = 0, total = 0, limit = 0, names = [] } = flag;
  const cases = flag.cases.join(", ");
  const earlier = since ? `${lasting(since)} earlier` : "at the same time";
  switch (kind) {
    case "sameAmount":
      return `Same ${party} and ${amount} as ${cases}, ${earlier}`;
    case "sameReference":
      return names.length
        ? `Nearly the same ${reference} as ${cases} (${names[0]}), ${earlier}`
        : `Same ${reference} as ${cases}, ${earlier}`;
    case "split":
      return `Just under ${thousands(limit)}, like ${cases} of the same ${party} ${earlier}, and together ${thousands(total)}`;
    case "sharedAccount":
      return `Same ${account} as ${party} ${names[0]} in ${cases}`;
    case "newParty":
      return kindWords(settings, kind)[0];
    case "dormantParty":
      return `The first case of this ${party} since ${cases}, ${earlier}`;
    case "partyJump":
      return `The recent total ${amount} of this ${party} is ${amountText(total)}, and usually ${amountText(limit)}`;
    case "closedPair":
      return `${names.join(" and ")} hand cases only to each other, as in ${cases}`;
  }
}
