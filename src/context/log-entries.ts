import { ranked } from "../core/arrays.ts";
import { type Attribute, type EventLog, findAttribute } from "../log/log.ts";
import { categoryOf, numbersOf } from "../log/values.ts";
import { Brings, type Entry, type Given, moveOn, noProgress } from "./entries.ts";
import { centsOf } from "./repeats.ts";
import type { ContextSettings } from "./settings.ts";
import { closingTest } from "./workloads.ts";

/** The entries of a log by columns, since an object for each would keep the garbage collector busy. */
interface Entries {
  count: number;
  readonly event: Int32Array;
  readonly caseIndex: Int32Array;
  readonly brings: Uint8Array;
  readonly amount: Float64Array;
  /** For each entry its party, reference, account, person and receiver. */
  readonly texts: string[];
}

const TEXTS = 5;

/** Visits the entries of a log in time order, each with the index of its event. */
export function eachEntry(
  log: EventLog,
  settings: ContextSettings,
  visit: (entry: Entry, event: number) => void,
): void {
  const entries = entriesOf(log, settings);
  const { count, event, caseIndex, brings, amount, texts } = entries;
  markLoneAmounts(entries);
  const order = inTimeOrder(log, entries);
  const entry = Object.assign(noProgress(), { case: "", time: 0, brings: 0, receiver: "" });
  for (let turn = 0; turn < count; turn++) {
    const at = order[turn];
    entry.case = log.caseIds[caseIndex[at]];
    entry.time = log.time[event[at]];
    entry.brings = brings[at];
    entry.amount = amount[at];
    entry.party = texts[TEXTS * at];
    entry.reference = texts[TEXTS * at + 1];
    entry.account = texts[TEXTS * at + 2];
    entry.person = texts[TEXTS * at + 3];
    entry.receiver = texts[TEXTS * at + 4];
    visit(entry, event[at]);
  }
}

function inTimeOrder({ time }: EventLog, { count, event }: Entries): Int32Array {
  const earliness = new Float64Array(count);
  for (let at = 0; at < count; at++) earliness[at] = -time[event[at]];
  return ranked(earliness);
}

/** Most amounts occur once for their party, which a table of hashes shows. That saves their records and changes no flag. */
function markLoneAmounts({ count, brings, amount, texts }: Entries): void {
  const bits = Math.min(28, 35 - Math.clz32(count));
  const [slots, sharers] = [new Int32Array(count), new Uint8Array(2 ** bits)];
  for (let at = 0; at < count; at++) {
    if (!(brings[at] & Brings.amount)) continue;
    const party = texts[TEXTS * at];
    let hash = centsOf(amount[at]) | 0;
    for (let place = 0; place < party.length; place++) hash = Math.imul(hash, 0x9e3779b1) ^ party.charCodeAt(place);
    slots[at] = Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
    if (sharers[slots[at]] < 2) sharers[slots[at]]++;
  }
  for (let at = 0; at < count; at++)
    if (brings[at] & Brings.amount && sharers[slots[at]] === 1) brings[at] |= Brings.loneAmount;
}

function entriesOf(log: EventLog, settings: ContextSettings): Entries {
  const { caseIds, caseStart, time, activity } = log;
  const { party, amount, reference, account, resource } = settings;
  const [parties, amounts, references, accounts] = [party, amount, reference, account].map((name = "") =>
    findAttribute(log, name),
  );
  const people = resource === undefined ? undefined : findAttribute(log, log.layout.resourceColumn ?? resource);
  const [partyNames, numbers] = [parties?.texts.map(categoryOf) ?? [""], amounts ? numbersOf(amounts) : [0]];
  const closes = activity.texts.map(closingTest(settings));
  // An account or a workload may change at any event. All else comes once, and then the rest of a case has nothing to add.
  const everything =
    accounts || settings.workload
      ? -1
      : (parties ? Brings.party | (amounts ? Brings.amount : 0) : 0) |
        (references ? Brings.reference : 0) |
        (people ? Brings.handOver : 0);
  // Memory that is never written costs nothing, so these can have room for every event.
  const entries: Entries = {
    count: 0,
    event: new Int32Array(time.length),
    caseIndex: new Int32Array(time.length),
    brings: new Uint8Array(time.length),
    amount: new Float64Array(time.length),
    texts: new Array(Math.min(TEXTS * 2 * caseIds.length, 2 ** 24)),
  };
  const given: Given = { party: "", amount: Number.NaN, reference: "", account: "", person: "", closes: false };
  for (let caseIndex = 0; caseIndex < caseIds.length; caseIndex++) {
    const progress = noProgress();
    for (let event = caseStart[caseIndex]; event < caseStart[caseIndex + 1]; event++) {
      if (Number.isNaN(time[event])) continue;
      given.party = partyNames[codeAt(parties, caseIndex, event)];
      given.amount = numbers[codeAt(amounts, caseIndex, event)];
      given.reference = references?.texts[codeAt(references, caseIndex, event)] ?? "";
      given.account = accounts?.texts[codeAt(accounts, caseIndex, event)] ?? "";
      given.person = people?.texts[codeAt(people, caseIndex, event)] ?? "";
      given.closes = closes[activity.codes[event]];
      const brings = moveOn(settings, progress, given);
      if (!brings) continue;
      const at = entries.count++;
      entries.event[at] = event;
      entries.caseIndex[at] = caseIndex;
      entries.brings[at] = brings;
      entries.amount[at] = progress.amount;
      entries.texts[TEXTS * at] = progress.party;
      entries.texts[TEXTS * at + 1] = progress.reference;
      entries.texts[TEXTS * at + 2] = progress.account;
      entries.texts[TEXTS * at + 3] = progress.person;
      entries.texts[TEXTS * at + 4] = given.person;
      if (progress.brought === everything) break;
    }
  }
  return entries;
}

function codeAt(column: Attribute | undefined, caseIndex: number, event: number): number {
  return column ? column.codes[column.perCase ? caseIndex : event] : 0;
}
