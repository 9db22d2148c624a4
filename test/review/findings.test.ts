import { expect, test } from "vitest";
import { opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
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
  expect((await next.api("/api/findings")).findings).toMatchObject([{ id: control.id, cases: 7, change: "accepted" }]);
});

test.runIf(CHROMIUM)("a finding is sampled, confirmed and undone by keyboard", async () => {
  const { url } = await reviewing({ labels: [] }, month("e", true, false));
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
});
