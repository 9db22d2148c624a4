import { expect, onTestFinished, test } from "vitest";
import { readLog } from "../../src/index.ts";
import { LEAST_CASES } from "../../src/normality/habits/candidates.ts";
import { nextPick } from "../../src/review/pick-order.ts";
import { ReviewService } from "../../src/review/review-service.ts";
import { ReviewStore } from "../../src/review/store/store.ts";
import { NO_MODEL } from "../../src/view/formats.ts";
import { opened } from "../support/browser.ts";
import { offpathHere } from "../support/commands.ts";
import { file, lastingFile } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { CHROMIUM } from "../support/programs.ts";
import { freshStore, reviewing } from "../support/reviews.ts";

/** Of 400 orders, c0 to c6 skip the approval and c7 to c12 are paid twice. */
const events = Array.from({ length: 400 }, (_, at) =>
  ["Order", ...(at < 7 ? [] : ["Approve"]), "Pay", ...(at >= 7 && at < 13 ? ["Pay"] : []), "Close"].map((activity) => ({
    case: `c${at}`,
    activity,
  })),
).flat();
const orders = lastingFile(csvOf(events), "orders.csv");

test("each kind of pick gets its share of the turns, though every batch starts with the same kind", () => {
  const turnsOf = (letters) => {
    const batch = [...letters].map((letter) => ({ kind: letter === "k" ? "known" : "new" }));
    const served = [];
    while (served.length < 12) served.push(nextPick(batch, () => true, served).kind);
    return served.map((kind) => kind[0]).join("");
  };
  expect(turnsOf("kkkkkkkkknnn")).toBe("kkknkkknkkkn");
  expect(turnsOf("nkkkkkkkknnn")).toBe("nkknkknkknkk");
  expect(turnsOf("nnnnnnnnnnkk")).toBe("nnnnnknnnnnk");
  expect(turnsOf("kkkkkkkkkkkk")).toBe("kkkkkkkkkkkk");
  const batch = [{ kind: "known" }, { kind: "new" }];
  expect(nextPick(batch, ({ kind }) => kind === "known", ["known"])).toBe(batch[0]);
});

test("no quality is given until three deviants are known, nor after an undo and a restart", async () => {
  const { api, decide, settled, close, store } = await reviewing({ labels: [] }, orders);
  const first = await api("/api/next", { holder: "idle" });
  expect(first).toMatchObject({ source: "find", kind: "new" });
  expect(Number(first.dossier.view.case.slice(1))).toBeLessThan(13);
  expect(first.dossier.view.assessment.unusualOnly).toBe(true);
  const unmeasured = { unusualOnly: true, advice: { headline: "Too early to say" }, away: [] };
  expect(await api("/api/insights")).toMatchObject({ ...unmeasured, rounds: [], map: { deviant: 0 } });
  const report = await api.text("/api/export/report.html?case=c0");
  expect(report).toMatch(/Unusual is not yet wrong.*>Order<.*Missing: Approve.*>Pay</s);

  for (const id of ["c0", "c1"]) await decide(id, "deviant");
  expect((await settled()).model).not.toHaveProperty("auc");
  const kinds = [];
  for (let turn = 0; turn < 2; turn++) {
    const { kind, dossier } = await api("/api/next", {});
    kinds.push(kind);
    await decide(dossier.view.case, "deviant");
  }
  expect((await api("/api/undoable")).entry.kind).toBe(kinds[1]);
  const { model } = await settled();
  expect(model).toMatchObject({ deviant: 4, against: "unlabelled" });
  expect((await api("/api/insights")).rounds.every(({ deviant }) => deviant >= 3)).toBe(true);
  for (let turn = 0; turn < 2; turn++) await api("/api/undo", {});
  await settled();
  await close();

  const again = await reviewing({ labels: [], store }, orders);
  expect(await again.api("/api/next", {})).toMatchObject({ kind: kinds[0], why: "back after an undo" });
  const insights = await again.api("/api/insights");
  expect(insights).toMatchObject({ ...unmeasured, map: { deviant: 2 } });
  expect(insights.report.join()).not.toMatch(/AUC|held out/);
});

test("a reviewer gets both kinds while another window holds a case and never answers", async () => {
  // Each training puts 9 picks of one kind before 3 of the other.
  const train = async ({ labels }) => {
    const find = Array.from({ length: 12 }, (_, at) => ({
      caseIndex: 12 * labels.length + at,
      kind: at < 9 ? "known" : "new",
      why: "picked",
    }));
    return { picks: { find, learn: [] } };
  };
  const service = new ReviewService(new ReviewStore(freshStore()), "ann", () => ({ train, close: async () => {} }));
  onTestFinished(() => service.close());
  service.open(await readLog(orders));
  await service.next({ goal: "find", holder: "idle" });
  let kinds = "";
  for (let turn = 0; turn < 8; turn++) {
    const { kind, dossier } = await service.next({ goal: "find" });
    kinds += kind[0];
    service.decide({ case: dossier.view.case, action: "deviant" });
  }
  expect(kinds).toBe("kkknkkkn");
});

test("a log that is too small to show what is usual has cases, and says why it has no scores", async () => {
  const { api } = await reviewing({ labels: [] }, file(csvOf(events.slice(0, 60))));
  expect((await api("/api/next", {})).dossier.view).not.toHaveProperty("assessment");
  await expect(api("/api/export/model.json")).rejects.toThrow(NO_MODEL);
  expect(NO_MODEL).toContain(`${LEAST_CASES} cases`);
});

test("explain speaks of unusual, and draws the gap", async () => {
  const { api, settled } = await reviewing({ labels: [] }, orders);
  await settled();
  const model = file(await api.text("/api/export/model.json"));
  const explained = (...id) => offpathHere("explain", orders, ...id, "--model", model);
  const runs = [await explained("c0"), await explained()];
  expect(runs[0].stdout).toContain("1 Order → [missing: Approve] → 2 Pay");
  for (const { stdout } of runs) {
    expect(stdout).toContain("Unusual is not yet wrong");
    expect(stdout).not.toMatch(/deviant/i);
  }
});

test.runIf(CHROMIUM)("the page names the kind of a pick, and shows gaps inside a fold and at the end", async () => {
  const { url, api } = await reviewing({ labels: [] }, orders);
  const steps = Array.from({ length: 8 }, () => ({ activity: "Pay", time: null, values: [] }));
  const reasons = [
    { text: "no end", contribution: 2, events: [], gap: { activity: "<b>Close", before: 9 } },
    { text: "no check", contribution: 1, events: [5], gap: { activity: "Check", before: 5 } },
  ];
  const assessment = { score: 0.9, threshold: 0.5, verdict: "deviant", baselineScore: 0.1, reasons };
  const page = await opened(`${url}#review`);
  expect(await page.textContent(".picked .badge")).toBe("odd in a new way");
  await page.getByText("Unusual is not yet wrong").waitFor();
  const view = { case: "sent", zone: "UTC", length: 8, columns: [], facts: [], events: steps, assessment };
  await api("/api/referrals", { view });
  await page.evaluate(() => location.assign("#case?id=sent"));
  await page.locator("tr.gap.chosen", { hasText: "Close" }).waitFor();
  const rows = await page.locator("tbody .step").allTextContents();
  expect(rows.map((text) => text.trim())).toEqual(["8 ×Pay", "Missing: Check", "Pay", "Missing: <b>Close"]);
});
