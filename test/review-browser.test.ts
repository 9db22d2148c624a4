import { describe, expect, test } from "vitest";
import { readLabels } from "../src/index.ts";
import { opened } from "./support/browser.ts";
import { file } from "./support/files.ts";
import { csvOf } from "./support/logs.ts";
import { CHROMIUM } from "./support/programs.ts";
import { freshStore, known, planted, reviewing, truthOf } from "./support/reviews.ts";
import { served } from "./support/servers.ts";

const shownCase = (page) => page.textContent(".case h1");

async function press(page, key) {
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
    expect(await page.getByRole("alert").textContent()).toMatch(/export.csv, line 2: .*ambiguous.*“Date format”/);
    await page.getByLabel("Date format").selectOption("month-first");
    await page.getByText("from 2 Jan 2024").waitFor();
    await page.getByRole("button", { name: "Use this log" }).click();
    await page.getByLabel("Ids of known deviants").fill(known.join(", "));
    await page.getByRole("button", { name: "Add these ids" }).click();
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

    await server.stop("SIGKILL");
    const onScreen = await shownCase(page);
    await page.keyboard.press("n");
    await page.getByRole("alert").filter({ hasText: "does not answer" }).first().waitFor();
    await served("review", "--store", store, "--no-open", "--port", server.port);
    expect(await shownCase(page)).toBe(onScreen);
    await answer();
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
    expect(labels.map((own) => [own.case, own.label])).toEqual([...known, ...answered].map((id) => [id, truthOf(id)]));
  });

  test("a note begun while an answer is on its way answers nothing", async () => {
    const { url, api } = await reviewing();
    const page = await opened(url);
    await shownCase(page);
    await page.keyboard.type("dmpaid in advance, and undue", { delay: 15 });
    await page.getByText(/^Saved: .* marked deviant/).waitFor();
    expect((await api("/api/state")).counts).toMatchObject({ reviews: 1, postponed: 0 });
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
    const { model } = await settled();
    await page.keyboard.press("Escape");
    await page.locator("tr[aria-current=true]", { hasText: second }).locator(".badge.normal").waitFor();
    await page.getByRole("button", { name: `Update to model ${model.version}` }).click();
    await page
      .locator("tbody tr:nth-child(2) th", { hasText: new RegExp(`^${second}$`) })
      .waitFor({ state: "detached" });
    await page.keyboard.press("3");
    await page.locator(".map table", { hasText: markup }).waitFor();
    await page.getByLabel("AUC of each model").waitFor();
    expect(await page.locator("img").count()).toBe(0);
  });
});
