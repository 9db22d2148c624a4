import { describe, expect, test } from "vitest";
import { explain, readLog, train } from "../../src/index.ts";
import { logNorms } from "../../src/normality/profiles/log-norms.ts";
import { viewOf } from "../../src/view/case-view.ts";
import { opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { CHROMIUM, THOROUGH } from "../support/programs.ts";
import { freshStore, known, planted, reviewing } from "../support/reviews.ts";
import { served } from "../support/servers.ts";

const order = ({ rows }) => rows.map((row) => [row.case, row.score]);
const sentView = (id, steps) => ({
  case: id,
  zone: "UTC",
  length: steps.length,
  columns: [],
  facts: [],
  events: steps.map(([activity, time]) => ({ activity, time, values: [] })),
});

test("an undo takes back the entry that it names, once, and only in the review that it is for", async () => {
  const { api, decide } = await reviewing({ labels: [] });
  const [first, second] = [await decide("s1-1", "normal"), await decide("s1-2", "normal")];
  const undo = { undoes: first.id, key: "u" };
  await expect(api("/api/undo", { ...undo, reviewer: "bob" })).rejects.toThrow(/not bob's/);
  await expect(api("/api/undo", { ...undo, store: "/another" })).rejects.toThrow(/another one open/);
  expect([(await api("/api/undo", undo)).case, (await api("/api/undo", undo)).case]).toEqual(["s1-1", "s1-1"]);
  await expect(api("/api/undo", { undoes: first.id })).rejects.toThrow(/undone already/);
  expect((await api("/api/undoable")).entry).toEqual(second);
});

test.runIf(THOROUGH)(
  "lists, held cases and the second look outlast the first model, later ones and a restart",
  async () => {
    const bare = await reviewing({ labels: [] });
    const unscored = await bare.api("/api/cases");
    await bare.close();
    const first = await reviewing({ labels: planted.labels.slice(0, 200), store: bare.store });
    await first.settled();
    const scored = await first.api("/api/cases");
    const wrong = planted.deviants.at(-1);
    await first.decide(wrong, "normal");
    await first.settled();
    const held = await first.next({ holder: "a" });
    await first.close();

    const { api, next, idsOf } = await reviewing({ labels: [], store: first.store });
    expect(await idsOf("filter=doubted")).toContain(wrong);
    for (const list of [unscored, scored])
      expect(order(await api(`/api/cases?asOf=${list.asOf}`))).toEqual(order(list));
    expect(order(await api("/api/cases"))).not.toEqual(order(scored));
    expect(await next({ holder: "b" })).not.toBe(held);
    expect(await next({ holder: "a" })).toBe(held);
  },
);

test("the search finds amounts by value, and every note", async () => {
  const path = file("case,activity,amount\na,Pay,4500.00\nb,Pay,4500.25\nc,Pay,14500\nd,Pay,12.5\n");
  const { decide, idsOf } = await reviewing({ labels: [] }, path);
  for (const note of ["ask the vendor", "settled"]) await decide("d", "note", { note });
  const found = await Promise.all(["4500", "4,500.00", "4500,25", "vendor"].map((text) => idsOf(`search=${text}`)));
  expect(found).toEqual([["a", "b"], ["a"], ["b"], ["d"]]);
});

test("a sent case comes up again after a postponement, shows its events, and is an alarm only if it had one", async () => {
  const { api, decide } = await reviewing({ labels: [] });
  const view = sentView("s1-5", [
    ["Late", null],
    ["Later", 1e12],
  ]);
  await api("/api/referrals", { view, note: "Alarm 1" });
  await decide("s1-5", "postpone");
  await api("/api/referrals", { view, note: "Alarm 1" });
  const { source, dossier } = await api("/api/next", {});
  expect([source, dossier.view]).toEqual(["alarm", view]);
  expect(dossier.logged.length).toBeGreaterThan(2);
  expect(await api.text("/api/export/report.html?case=s1-5")).toContain("Later");

  const logged = (await api("/api/case?case=s1-6")).view;
  await api("/api/referrals", { view: { ...logged, length: 1, events: logged.events.slice(0, 1) } });
  const plain = await api("/api/next", { holder: "b" });
  expect([plain.source, plain.why, plain.dossier.view.length]).toEqual(["referral", "sent by ann", logged.length]);
  expect((await api("/api/state")).counts.alarms).toBe(1);
});

test("reasons mark the person who did both duties, and tell a case's column from the events' one", async () => {
  const isDeviant = (at) => at % 8 === 0;
  const events = Array.from({ length: 160 }, (_, at) => {
    const [first, second, third] = [0, 1, 2].map((shift) => `p${(at + shift) % 7}`);
    const steps = [
      ["Create", first],
      ["Create", second],
      ["Approve", isDeviant(at) ? first : third],
    ];
    return steps.map(([activity, resource], step) => ({
      case: `c${at}`,
      activity,
      resource,
      "case:team": at % 16 === 0 ? "east" : `west ${at % 3}`,
      team: `desk ${step}`,
    }));
  }).flat();
  const log = await readLog(file(csvOf(events)));
  const labels = log.caseIds.map((id, at) => ({ case: id, label: isDeviant(at) ? "deviant" : "normal" }));
  const { reasons } = explain(log, {
    model: await train(log, { labels, learner: "linear", threads: 1 }),
    case: "c0",
    count: 50,
  });
  const duties = reasons.find(({ text }) => text.startsWith("one person does both"));
  expect(duties.events.map(({ position }) => position)).toEqual([1, 3]);
  expect(reasons.map(({ text }) => text)).toContainEqual(expect.stringMatching(/^case:team is east/));
  expect(viewOf(log, 0, logNorms(log)).facts[0]).toMatchObject({ name: "case:team", value: "east" });
});

describe.runIf(CHROMIUM)("in a browser", () => {
  const shownCase = (page) => page.textContent(".case h1");
  const idle = (page) => page.locator(".answers[aria-busy=false]").waitFor();

  test.runIf(THOROUGH)("each action happens once, to the case that was seen, under its tab's name", async () => {
    const path = file(csvOf(planted.events));
    const { url, api, child } = await served("review", path, "--store", freshStore(), "--no-open");
    const history = async () =>
      (await api.text("/api/export/history.csv"))
        .trim()
        .split("\n")
        .slice(1)
        .map((line) => line.split(",").slice(2, 5).join());
    await api("/api/decisions", { case: known[0], action: "normal", reviewer: "ann" });
    const page = await opened(`${url}#review`);
    await page.getByLabel("Reviewer").fill("ann");
    await page.keyboard.press("Enter");
    // This is what another tab leaves behind when it is given a name.
    await page.evaluate(() => localStorage.setItem("offpath reviewer", "bob"));

    await page.getByRole("button", { name: `Undo: ${known[0]} marked normal` }).waitFor();
    await page.keyboard.press("u");
    await page.getByText("Your latest entry is from").waitFor();
    await page.getByRole("button", { name: "Keep it" }).click();

    // The second click of a slow double click, and a key that comes with the next case.
    const first = await shownCase(page);
    await page.evaluate(() => {
      const before = document.querySelector("h1").textContent;
      new MutationObserver((_, observer) => {
        if (document.querySelector("h1").textContent === before) return;
        observer.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "d", bubbles: true }));
      }).observe(document.body, { childList: true, subtree: true });
    });
    await page.getByRole("button", { name: /^Normal/ }).click();
    await page.getByText(`Saved: ${first}`).waitFor();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    // The server saves the note, but its reply is lost, and the page is loaded again.
    const second = await shownCase(page);
    await page.route("**/api/decisions", (route) => route.fetch().then(() => route.abort()));
    await page.keyboard.type("mends in a space \n");
    await page.getByText(`Not saved yet: ${second} noted`).waitFor();
    await page.reload();
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.getByText(`Saved: ${second} noted`).waitFor();

    child.kill("SIGSTOP");
    await page.keyboard.press("n");
    await page
      .getByRole("alert")
      .filter({ hasText: new RegExp(`frozen.*Not saved yet: ${second} marked normal`) })
      .waitFor();
    child.kill("SIGCONT");
    await page.getByText(`Saved: ${second} marked normal`).waitFor();
    await idle(page);
    expect(await history()).toEqual([
      `ann,${known[0]},normal`,
      `ann,${first},normal`,
      `ann,${second},note`,
      `ann,${second},normal`,
    ]);
  });

  test("a list is asked for once and keeps its cursor in view, and a key steps to marked events", async () => {
    const { url, api, settled } = await reviewing({ labels: [] });
    await settled();
    const view = sentView(
      "long",
      Array.from({ length: 300 }, (_, at) => [`Step ${at % 2}`, 1e12 + at]),
    );
    const reasons = [{ text: "odd", contribution: 1, events: Array.from({ length: 20 }, (_, at) => 100 + 7 * at) }];
    const assessment = { score: 0.9, threshold: 0.5, verdict: "normal", incomplete: true, baselineScore: 0.1, reasons };
    await api("/api/referrals", { view: { ...view, assessment } });
    const page = await opened(`${url}#review`);
    await page.getByText("not flagged while incomplete").waitFor();
    await page.keyboard.type("...,");
    expect(await page.textContent(".timeline tr[aria-current=true] .number")).toBe("107");

    const asked = [];
    page.on("request", (request) => request.url().includes("/api/cases") && asked.push(request.url()));
    await page.keyboard.press("2");
    await page.waitForURL(/asOf/);
    await page.keyboard.type("j".repeat(50));
    await page.getByText("51 to 100 of").waitFor();
    const { y } = await page.locator("tr[aria-current=true]").boundingBox();
    expect(y).toBeGreaterThan(50);
    expect(y).toBeLessThan(400);
    expect(asked).toHaveLength(2);
  });
});
