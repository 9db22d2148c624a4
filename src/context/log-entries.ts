import { ranked } from "../core/arrays.ts";
import { type Attribute, type EventLog, findAttribute } from "../log/log.ts";
import { categoryOf, numbersOf } from "../log/values.ts";
import { Brings, type Entry, type Given, moveOn, noProgress } from "./entries.ts";
import type { ContextSettings } from "./settings.ts";
import { closingTest } from "./workloads.ts";

/** The entries of a log by columns. An object for each would keep the garbage collector busy. */
type EntryColumns = { [Field in keyof Entry | "event"]: (Entry & { event: number })[Field][] };

/** Visits the entries of a log in time order, each with the index of its event. */
export function eachEntry(
  log: EventLog,
  settings: ContextSettings,
  visit: (entry: Entry, event: number) => void,
): void {
  const columns = entriesOf(log, settings);
  const earliness = new Float64Array(columns.time.length);
  for (let at = 0; at < earliness.length; at++) earliness[at] = -columns.time[at];
  const order = ranked(earliness);
  const entry = { case: "", time: 0, brings: 0, receiver: "", ...noProgress() };
  for (let turn = 0; turn < order.length; turn++) {
    const at = order[turn];
    entry.case = columns.case[at];
    entry.time = columns.time[at];
    entry.brings = columns.brings[at];
    entry.party = columns.party[at];
    entry.amount = columns.amount[at];
    entry.reference = columns.reference[at];
    entry.account = columns.account[at];
    entry.person = columns.person[at];
    entry.receiver = columns.receiver[at];
    visit(entry, columns.event[at]);
  }
}

function entriesOf(log: EventLog, settings: ContextSettings): EntryColumns {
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
  const columns: EntryColumns = {
    event: [],
    case: [],
    time: [],
    brings: [],
    party: [],
    amount: [],
    reference: [],
    account: [],
    person: [],
    receiver: [],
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
      columns.event.push(event);
      columns.case.push(caseIds[caseIndex]);
      columns.time.push(time[event]);
      columns.brings.push(brings);
      columns.party.push(progress.party);
      columns.amount.push(progress.amount);
      columns.reference.push(progress.reference);
      columns.account.push(progress.account);
      columns.person.push(progress.person);
      columns.receiver.push(given.person);
      if (progress.brought === everything) break;
    }
  }
  return columns;
}

function codeAt(column: Attribute | undefined, caseIndex: number, event: number): number {
  return column ? column.codes[column.perCase ? caseIndex : event] : 0;
}
