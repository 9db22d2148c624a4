import { expect, test } from "vitest";
import { opened } from "../support/browser.ts";
import { offpathHere } from "../support/commands.ts";
import { file, lastingFile } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { CHROMIUM } from "../support/programs.ts";
import { reviewing } from "../support/reviews.ts";
import { offpathStarted } from "../support/servers.ts";

/** Of 400 orders, the first 7 skip the approval, and the last 6 may be paid twice. */
function month(name: string, skips: boolean, paysTwice: boolean): string {
  const steps = (at: number) => [
    "Order",
    ...(skips && at < 7 ? [] : ["Approve"]),
    "Pay",
    ...(paysTwice && at >= 394 ? ["Pay"] : []),
    "Close",
  ];
  const events = Array.from({ length: 400 }, (_, at) =>
    steps(at).map((activity) => ({ case: `${name}${at}`, activity })),
  );
  return file(csvOf(events.flat()), `${name}.csv`);
}

test("next month, one finding is new and another has stopped", async () => {
  const { close, store } = await reviewing({ labels: [] }, month("a", true, false));
  await close();
  const { api } = await reviewing({ labels: [], store, yes: true }, month("b", false, true));
  expect(await api("/api/findings")).toMatchObject({
    findings: [{ cases: 6, change: "new" }],
    stopped: [{ cases: 7 }],
  });
});

test("an accepted finding keeps its reason, for the command too, and does not come back as new", async () => {
  const log = month("c", true, false);
  const { api, close, store } = await reviewing({ labels: [] }, log);
  const [{ id }] = (await api("/api/findings")).findings;
  await expect(api("/api/conclusions", { id, action: "accept" })).rejects.toThrow("why");
  await api("/api/conclusions", { id, action: "accept", note: "Small orders" });
  expect((await api("/api/state")).counts.gone).toBe(0);
  const run = offpathStarted("findings", log, "--store", store);
  expect(await run.ended).toBe(0);
  expect(run.stdout).toMatch(/ann accepted it on .*Small orders/);
  expect(await api.text("/api/export/findings.html")).toContain("Small orders");
  const control = await api("/api/controls", { id });
  await close();
  const next = await reviewing({ labels: [], store, yes: true }, month("d", true, false));
  expect((await next.api("/api/findings")).findings).toMatchObject([
    { id: control.finding.id, cases: 7, change: "accepted" },
  ]);
});

/** Order `at` is of vendor V(at % 10), worth 100 + at, and made on day `at` of 2024. The first 7 skip the approval. */
const orders = lastingFile(
  csvOf(
    Array.from({ length: 400 }, (_, at) =>
      ["Order", ...(at < 7 ? [] : ["Approve"]), "Pay", "Close"].map((activity, hour) => ({
        case: `o${at}`,
        activity,
        time: new Date(Date.UTC(2024, 0, 1 + at, 9 + hour)).toISOString(),
        resource: activity === "Pay" ? `payer${at % 2}` : `clerk ${activity}`,
        firm: `V${at % 10}`,
        net: 100 + at,
      })),
    ).flat(),
  ),
  "orders.csv",
);
const UNAPPROVED = "Unapproved: Event[Pay] where not after Approve";

test("findings are filtered by person, party and period, and count the money of the named column", async () => {
  const options = { labels: [], controls: UNAPPROVED, partyColumn: "firm", valueColumn: "net" };
  const { api } = await reviewing(options, orders);
  const unapproved = async (query: string) =>
    (await api(`/api/findings?${query}`)).findings.find(({ title }) => title === "Unapproved");
  expect(await unapproved("")).toMatchObject({ matching: 7, money: { column: "net", total: 721 } });
  expect(await unapproved("column=resource&value=payer1")).toMatchObject({ matching: 3, money: { total: 309 } });
  expect(await unapproved("column=firm&value=V2")).toMatchObject({ matching: 1 });
  expect(await unapproved("from=2024-01-03&to=2024-01-04")).toMatchObject({ matching: 2, money: { total: 205 } });
  expect(await unapproved("column=firm&value=V8")).toBeUndefined();
  const party = await api("/api/party?column=firm&value=V2");
  expect(party.total).toBe(40);
  expect(party.rows[0]).toMatchObject({ case: "o2", events: 3, amount: 102, findings: [{ title: "Unapproved" }] });
  await expect(reviewing({ valueColumn: "firm" }, orders)).rejects.toMatchObject({ code: "no-amounts" });
});

test("the command adds its labels and controls to a store's, and compares with the log before", async () => {
  const { api, decide, store } = await reviewing({ labels: ["f1"], controls: UNAPPROVED }, month("f", true, false));
  await decide("f2", "normal");
  await api("/api/findings");
  const listed = async (log: string, ...flags: string[]) => {
    const { stdout } = await offpathHere("findings", log, "--store", store, "--json", ...flags);
    return JSON.parse(stdout).findings;
  };
  const flags = ["--labels", file("f2\nf3\n", "ids.txt"), "--controls", file("Twice: Existence2[Pay]", "more.txt")];
  const byTitle = (await listed(month("f", true, true), ...flags)).sort((a, b) => a.title.localeCompare(b.title));
  expect(byTitle).toMatchObject([
    { title: "Twice", change: { status: "new" } },
    { title: "Unapproved", answers: { deviant: 2, normal: 1 }, change: { status: "stopped" } },
  ]);
});

test.runIf(CHROMIUM)("a finding is sampled, concluded, saved, filtered and undone by keyboard", async () => {
  const { url, api } = await reviewing({ labels: [], partyColumn: "firm" }, orders);
  const page = await opened(url);
  const press = async (key: string, text: string): Promise<void> => {
    await page.getByText(text).first().waitFor();
    await page.locator("footer[aria-busy=true]").waitFor({ state: "detached" });
    await page.keyboard.press(key);
  };
  await press("Enter", "An exception is not yet a fault");
  await press("Enter", "Review its cases");
  await press("d", "Conclude");
  await press("Escape", "1 of 1 drawn case deviant: likely 21% to 100%");
  await press("c", "Review its cases");
  await press("u", "ann confirmed it");
  await page.getByText("ann confirmed it").waitFor({ state: "detached" });

  await press("a", "Review its cases");
  await page.keyboard.type("Small orders\n");
  await press("s", "ann accepted it");
  await page.getByRole("button", { name: "Remove control" }).waitFor();
  expect((await api("/api/findings")).findings.at(-1)).toMatchObject({ source: "control", decision: "accepted" });
  await page.getByRole("button", { name: "Remove control" }).click();
  await page.getByText("Undo: removed from the controls").waitFor();
  expect(await api.text("/api/export/controls.txt")).toBe("");
  await press("u", "An exception is not yet a fault");
  await press("u", "Undo: saved as a control");
  await press("Escape", "Save as control");

  await page.getByLabel("Filter by").selectOption("firm");
  await page.getByLabel("Value").fill("V2");
  await page.getByRole("link", { name: "All cases of V2" }).click();
  await page.getByText("40 cases with firm V2").waitFor();
});
