import { describe, expect, test } from "vitest";
import { readLabels } from "../../src/index.ts";
import { heldBack, opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { CHROMIUM, THOROUGH } from "../support/programs.ts";
import { freshStore, known, planted, reviewing, reviewingTrained, truthOf } from "../support/reviews.ts";
import { served, until } from "../support/servers.ts";

const shownCase = (page) => page.textContent(".case h1");
const actionsOn = async (api, id) =>
  (await api(`/api/case?case=${id}`)).history.map(({ action, note }) => [action, note]);

async function press(page, key) {
  await page.locator(".answers[aria-busy=false]").waitFor();
  const before = await shownCase(page);
  await page.keyboard.press(key);
  await page.waitForFunction((id) => document.querySelector(".case h1")?.textContent !== id, before);
  return before;
}

describe.runIf(CHROMIUM)("in a browser", () => {
  test("upload, review, undo, restart and export", async () => {
    const store = freshStore();
    const server = await served("review", "--store", store, "--no-open");
    const page = await opened(server.url);
    const events = planted.events.map(({ time, ...rest }) => ({
      ...rest,
      time: `0${1 + (time.getUTCMonth() % 9)}/02/2024`,
    }));
    await page.getByLabel("Log file").setInputFiles(file(csvOf(events), "export.csv"));
    expect(await page.getByRole("alert").textContent()).toMatch(
      /export.csv, line 2: .*ambiguous.*“Date format: month-first”/,
    );
    await page.getByLabel("Date format").fill("month-first");
    await page.getByText("from 2 Jan 2024").waitFor();
    await page.getByRole("button", { name: "Use this log" }).click();
    await page.getByLabel("Ids of known deviants").fill(known.join(", "));
    await page.getByRole("button", { name: "Add these ids" }).click();
    await page.getByRole("button", { name: "Import these labels" }).click();
    await page.getByText(/^Model \d/).waitFor();
    await page.getByRole("button", { name: "Start reviewing" }).click();

    const answered = [];
    const answer = async () => answered.push(await press(page, truthOf(await shownCase(page))[0]));
    await page.locator("tr.chosen", { hasText: "Skip Check" }).waitFor();
    await page.keyboard.press("m");
    await page.keyboard.type("and no key in a note answers\n");
    await page.locator("q", { hasText: "and no key in a note answers" }).waitFor();
    for (let turn = 0; turn < 5; turn++) await answer();
    await press(page, "u");
    expect(await shownCase(page)).toBe(answered.pop());

    await page.locator(".answers[aria-busy=false]").waitFor();
    await server.stop("SIGKILL");
    const onScreen = await shownCase(page);
    await page.keyboard.press(truthOf(onScreen)[0]);
    await page
      .getByRole("alert")
      .filter({ hasText: `Not saved yet: ${onScreen} marked` })
      .waitFor();
    expect(await shownCase(page)).toBe(onScreen);
    await served("review", "--store", store, "--no-open", "--port", server.port);
    await page.getByText(`Saved: ${onScreen} marked`).waitFor();
    answered.push(onScreen);
    await page.reload();
    await page.getByText("found in 5 reviews").waitFor();

    await page.keyboard.press("3");
    await page.getByLabel(/deviants found in 5 reviews/).waitFor();
    await page.keyboard.press("4");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "labels.csv" }).click(),
    ]);
    const labels = await readLabels(await download.path());
    expect(labels.map((row) => [row.case, row.label])).toEqual([...known, ...answered].map((id) => [id, truthOf(id)]));
  });

  test.runIf(THOROUGH)(
    "a note begun while an answer is on its way answers nothing, and stays whole with its case",
    async () => {
      const { url, api } = await reviewingTrained();
      const page = await opened(url);
      const first = await shownCase(page);
      const release = await heldBack(page, "**/api/decisions");
      await page.keyboard.type("dmpaid in advance,");
      release();
      await page.getByText(`Note on ${first}`).waitFor();
      await page.keyboard.type(" and undue\n");
      await page.getByText(`Saved: ${first} noted`).waitFor();
      expect(await actionsOn(api, first)).toEqual([
        ["deviant", undefined],
        ["note", "paid in advance, and undue"],
      ]);
      expect((await api("/api/state")).counts).toMatchObject({ reviews: 1, postponed: 0 });
      expect(await shownCase(page)).not.toBe(first);
    },
  );

  test.runIf(THOROUGH)("an answer waits behind a note, and an undo gives an answer's note back", async () => {
    const { url, api } = await reviewingTrained();
    const page = await opened(url);
    const first = await shownCase(page);
    const release = await heldBack(page, "**/api/decisions");
    await page.keyboard.type("modd\nmvery odd");
    await page.keyboard.press("Escape");
    await page.keyboard.type("nn");
    release();
    await page.getByText(`Saved: ${first} marked normal`).waitFor();
    expect(await actionsOn(api, first)).toEqual([
      ["note", "odd"],
      ["normal", "very odd"],
    ]);
    await press(page, "u");
    await until(async () => (await page.getByLabel("Note").inputValue()) === "very odd");
  });

  test.runIf(THOROUGH)(
    "working down the unlabelled cases skips none, also when a key comes before the list",
    async () => {
      const { url, settled } = await reviewingTrained();
      await settled();
      const page = await opened(`${url}#cases?filter=unlabelled`);
      await page.waitForURL(/asOf/);
      const listed = await page.locator("tbody th").allTextContents();
      for (const id of listed.slice(0, 3)) {
        await page.locator("tr[aria-current=true] th").waitFor();
        await page.keyboard.press("Enter");
        expect(await shownCase(page)).toBe(id);
        await page.keyboard.press("n");
        await page.locator(".case header .badge.normal").waitFor();
        await Promise.all([settled(), page.locator(".answers[aria-busy=false]").waitFor()]);
        const release = await heldBack(page, "**/api/cases?*");
        await page.keyboard.press("Escape");
        await page.getByText("Listing the cases").waitFor();
        await page.keyboard.press("j");
        release();
      }
    },
  );

  test.runIf(THOROUGH)("a case from before another window loaded a log says so, and leads on", async () => {
    const { url, api, upload } = await reviewingTrained();
    const page = await opened(url);
    await shownCase(page);
    const renamed = planted.events.map((event) => ({ ...event, case: `may ${event.case}` }));
    await api("/api/log", await upload("may.csv", csvOf(renamed)));
    await page.getByRole("button", { name: "Go on with may.csv" }).click();
    await page.locator(".case h1", { hasText: /^may / }).waitFor();
    expect(await page.getByText("Another log").count()).toBe(0);
  });

  test("the table, a relabelling and the insights work by keyboard, and markup stays text", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    const path = file(
      csvOf(planted.events.map((event) => ({ ...event, activity: event.activity.replace("Skip Check", markup) }))),
    );
    const { url, settled, api } = await reviewing({}, path);
    await settled();
    const page = await opened(url);
    await shownCase(page);
    await page.keyboard.press("2");
    await page.getByText("of 400 cases").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("onerror\n");
    await page.locator("[aria-busy=false]", { hasText: `${planted.deviants.length} cases` }).waitFor();
    const second = await page.textContent("tbody tr:nth-child(2) th");
    await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    expect(await shownCase(page)).toBe(second);
    await page.getByLabel("Note").fill(markup);
    await page.keyboard.press("Escape");
    await page.keyboard.press("n");
    await page.locator(".case header .badge.normal").waitFor();
    expect([await page.textContent("q"), await page.locator("img").count()]).toEqual([markup, 0]);
    expect((await api(`/api/case?case=${second}`)).label).toBe("normal");

    // The model that has learned this answer would put the case last.
    await settled();
    await page.keyboard.press("Escape");
    await page.locator("tr[aria-current=true]", { hasText: second }).locator(".badge.normal").waitFor();
    await page.getByRole("button", { name: "Update the list" }).click();
    await page
      .locator("tbody tr:nth-child(2) th", { hasText: new RegExp(`^${second}$`) })
      .waitFor({ state: "detached" });
    await page.keyboard.press("3");
    await page.locator(".map table", { hasText: markup }).waitFor();
    await page.getByLabel("AUC of each model").waitFor();
    expect(await page.locator("img").count()).toBe(0);
  });
});
