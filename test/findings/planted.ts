import { strFromU8, unzipSync } from "fflate";
import { SaxesParser } from "saxes";
import { audit } from "../../src/findings/audit.ts";
import { logFromEvents } from "../../src/index.ts";
import { labelsOf } from "../../src/labels/labels.ts";
import { FAULTS, orderEvents, several } from "../support/orders.ts";

function skippedForAcme(events) {
  FAULTS.skipped(events);
  for (const event of events) event.vendor = "Acme";
}

function repeatedByOneCashier(events) {
  FAULTS.repeated(events);
  events[5].resource = "cashier 1";
}

/** Eight orders start each week from 1 January 2024, so these lie from late March to early May, */
export const SKIPPED = several(skippedForAcme, 5, 100);
/** and these from 7 November to 28 November. */
export const REPEATED = Object.fromEntries(Array.from({ length: 11 }, (_, at) => [352 + 3 * at, repeatedByOneCashier]));

export function plantedEvents(cases = 400) {
  return orderEvents({ cases, faults: { ...SKIPPED, ...REPEATED } }).map((event) => ({
    ...event,
    vendor:
      event.vendor ?? ["Acme", "Bolt", "Crane", "Delta", "Eagle", "Flint", "Gale"][Number(event.case.slice(1)) % 7],
  }));
}

let made: Promise<object>;

/** The costly part, made once for all test files of a worker. */
export function plantedAudit() {
  made ??= logFromEvents(plantedEvents()).then((log) => audit(log, labelsOf(log, {}), { threads: 1 }));
  return made;
}

/** The sheets of a workbook by name, as rows of texts and numbers. It throws on XML that is not well-formed. */
export function sheetsIn(bytes) {
  const [names, sheets] = [[], []];
  for (const [path, content] of Object.entries(unzipSync(bytes))) {
    const parser = new SaxesParser();
    const rows = [];
    let column = -1;
    let isText = false;
    parser.on("opentag", ({ name, attributes }) => {
      if (name === "f") throw new Error(`${path} has a formula.`);
      if (name === "sheet") names.push(attributes.name);
      if (name === "worksheet") sheets.push(rows);
      if (name === "row") rows.push([]);
      if (name === "c") [column, isText] = [attributes.r.charCodeAt(0) - 65, attributes.t === "inlineStr"];
    });
    parser.on("text", (text) => {
      const decoded = text.replace(/_x([0-9A-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
      if (column >= 0) rows.at(-1)[column] = isText ? decoded : Number(text);
    });
    parser.write(strFromU8(content)).close();
  }
  return new Map(names.map((name, at) => [name, sheets[at]]));
}
