import { parseHTML } from "linkedom";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { xlsxOf } from "../../src/core/files/xlsx.ts";
import { tableSheets } from "../../src/core/files/xlsx-table.ts";
import { findings, logFromEvents } from "../../src/index.ts";
import { findingsHtml, findingsWorkbook } from "../../src/report.ts";
import { idsOf } from "../support/orders.ts";
import { plantedEvents, REPEATED, SKIPPED, sheetsIn } from "./planted.ts";

const textsOf = (parent, selector) => Array.from(parent.querySelectorAll(selector), (one) => one.textContent);
const rowsOf = (table) => Array.from(table.querySelectorAll("tr"), (row) => textsOf(row, "th, td"));
const recordsOf = ([header, ...rows]) =>
  rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]])));

async function reportOn(log, found) {
  const page = parseHTML(findingsHtml(log, found)).document;
  return { page, sheets: sheetsIn(await findingsWorkbook(log, found)) };
}

async function reportOf(events, options) {
  const log = await logFromEvents(events);
  const found = await findings(log, { threads: 1, ...options });
  return { log, found, ...(await reportOn(log, found)) };
}

describe("a reviewed log", () => {
  let made: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    const conclusion = {
      decision: "confirmed",
      note: "Paid <b>twice</b>",
      author: "Ann",
      time: "2025-01-10T12:00:00Z",
    };
    made = await reportOf(plantedEvents(), {
      since: "2024-11-28",
      labels: [{ case: "o352", label: "deviant" }],
      controls: "Thrice: count[Pay] > 2\nMisspelt: count[Pai] > 1",
      // A later release must keep this id, since reviews store it.
      conclusions: [{ id: "129a3af120", ...conclusion }],
    });
  });
  afterEach(() => vi.useRealTimers());

  test("the summary tells broken, kept and untested apart", () => {
    const expected = [
      ["Pay occurs more than once", 11, "continuing, confirmed"],
      ["Approve is missing before Receive", 5, "stopped"],
      ["Misspelt", undefined, "control not tested"],
      ["Thrice", 0, "control kept"],
    ];
    const told = (rows) => recordsOf(rows).map((row) => [row.Finding, row.Cases, row.Status]);
    expect(told(made.sheets.get("Summary").slice(4, 9))).toEqual(expected);
    expect(made.sheets.get("3 Misspelt")[1][0]).toMatch(/^Not tested: .*"Pai"/);
    expect(made.sheets.get("4 Thrice")).toEqual([["Thrice"], ["Kept in 400 cases"]]);
    expect(told(rowsOf(made.page.querySelector("table")))).toEqual(
      expected.map((row) => row.map((cell) => String(cell ?? ""))),
    );
    expect(made.page.querySelector(".signatures").textContent).toMatch(
      /2 findings cover 16 cases, out of 400 .* 1 is kept, 1 is not tested.*Prepared by.*Reviewed by/s,
    );
  });

  test("a finding has its conclusion, chart, gap and cases", () => {
    const { page } = made;
    expect(textsOf(page, "#finding-1 .decision")).toEqual([
      "Confirmed as a fault by Ann on 2025-01-10.\nPaid <b>twice</b>",
    ]);
    expect(textsOf(page, "#finding-1 svg title")).toContain("2024-11: 11 of 32");
    expect(textsOf(page.querySelector("#finding-2 ol"), "span, .gap").slice(1, 4)).toEqual([
      "2. Check",
      "Missing: Approve",
      "3. Receive",
    ]);
    const cases = recordsOf(rowsOf(page.querySelector("#cases-1 table")));
    expect(cases.map((row) => row.Case)).toEqual(idsOf(REPEATED));
    expect(cases.filter((row) => row.New).map((row) => row.Case)).toEqual(["o376", "o379", "o382"]);
    expect(cases[0].Label).toBe("deviant");
  });

  test("a finding's sheet has real dates and numbers", () => {
    const [create, , receive] = plantedEvents().filter((event) => event.case === "o100");
    const cases = recordsOf([...made.sheets.values()][2]);
    expect(cases.map((row) => row.Case)).toEqual(idsOf(SKIPPED));
    // In Excel, 1 January 2024 is day 45,292.
    const day = 45_292 + (Date.parse(receive.time) - Date.UTC(2024, 0, 1)) / 86_400_000;
    expect(cases[0]).toMatchObject({ Time: expect.closeTo(day, 6), Amount: create.amount, "Missing step": "Approve" });
  });

  test("the report is the same on another day", async () => {
    const { log, found } = made;
    const both = async () => [
      findingsHtml(log, found),
      Buffer.from(await findingsWorkbook(log, found)).toString("hex"),
    ];
    const today = await both();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.UTC(2040, 5, 5) });
    expect(await both()).toEqual(today);
  });

  test("a long list on the page has a table of 500 cases, and every id", async () => {
    const [first] = made.found.findings;
    const cases = Array.from({ length: 1200 }, (_, at) => `c${at}`);
    const evidence = cases.map((id, amount) => ({ ...first.evidence[1], case: id, amount }));
    const { page, sheets } = await reportOn(made.log, { ...made.found, findings: [{ ...first, cases, evidence }] });
    expect(textsOf(page, "#cases-1 td:first-child")).toEqual(cases.slice(700).reverse());
    expect(textsOf(page, ".ids").join(", ").split(", ")).toEqual(cases);
    expect([...sheets.values()][1]).toHaveLength(1201);
  });
});

test("users' text stays text, also in a log without times or people", async () => {
  const markup = "<img src=x onerror=alert(1)></td>";
  const ids = ["=1+1", markup, "007", "a\u0001b", "_x0041_", "a\r\nb", "\u202eabc", "😀".repeat(20_000)];
  const title = "'a/b[c]*?\\ <script> with a name that is too long";
  const events = ids.flatMap((id) => ["Pay", markup].map((activity) => ({ case: id, activity })));
  const { page, sheets } = await reportOf(events, { controls: `${title}: count[Pay] > 0` });

  expect(page.querySelectorAll("img, script, svg")).toHaveLength(0);
  expect(rowsOf(page.querySelector("#cases-1 table")).flat()).toEqual([
    "Case",
    ...ids.with(3, "a␁b").with(6, "\ufffdabc"),
  ]);
  expect(page.body.textContent).toContain("The log has no times.");
  expect([...sheets.keys()]).toEqual(["Summary", "1 a b c <script> with a name t…"]);
  expect([...sheets.values()][1].slice(1).map(([id]) => id)).toEqual(ids.with(7, `${"😀".repeat(16_383)}…`));
});

test("a log that is too small to test is not called clean", async () => {
  const { page, sheets } = await reportOf([{ case: "a", activity: "Pay" }]);
  expect(textsOf(page, "h2")).toEqual(["Scope", "Tested and found in order", "Signatures"]);
  expect(textsOf(page, "strong")).toEqual(["No habit could be tested in 1 case."]);
  expect([...sheets.keys()]).toEqual(["Summary"]);
  expect(sheets.get("Summary").flat()).toContain("It takes 30 cases to show a habit, and the log has 1 case.");
});

test("a table goes on in further sheets at the limit of rows", async () => {
  const tables = tableSheets((part) => `Part ${part}`, [{ name: "n", of: (n) => n }], [1, 2, 3, 4, 0.5], 3);
  expect([...sheetsIn(await xlsxOf(tables))].map(([name, rows]) => [name, ...rows.flat()])).toEqual([
    ["Part 1", "n", 1, 2],
    ["Part 2", "n", 3, 4],
    ["Part 3", "n", 0.5],
  ]);
});

test("a date keeps the clock that it was written in, and one that Excel cannot hold is text", async () => {
  const times = ["2024-01-01T18:00:00.000+05:30", "1899-12-31T00:00:00.000Z"];
  const tables = tableSheets(() => "Times", [{ name: "time", of: (iso) => ({ iso }) }], times);
  expect(
    sheetsIn(await xlsxOf(tables))
      .get("Times")
      .flat(),
  ).toEqual(["time", 45_292.75, times[1]]);
});
