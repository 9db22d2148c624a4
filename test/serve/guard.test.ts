import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { referrerTo } from "../../src/monitor/http/referral.ts";
import { opened } from "../support/browser.ts";
import { BIN, scratch } from "../support/files.ts";
import { CHROMIUM } from "../support/programs.ts";
import { freshStore, reviewing, reviewingTrained } from "../support/reviews.ts";
import { listening, started, until } from "../support/servers.ts";

/** Unlike fetch, this may set any header. It always connects to loopback. */
function ask({ url, token }, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    const where = {
      host: "127.0.0.1",
      port: new URL(url).port,
      path,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      method: body === undefined ? "GET" : "POST",
    };
    request(where, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on("error", reject)
      .end(body);
  });
}

test("on loopback, other web sites are refused", async () => {
  const server = await reviewingTrained();
  const { host, hostname } = new URL(server.url);
  expect(hostname).toBe("127.0.0.1");
  const answer = JSON.stringify({ case: "s1-1", action: "normal" });
  for (const headers of [
    { origin: "https://evil.example" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
    { "sec-fetch-site": "cross-site" },
  ]) {
    expect((await ask(server, "/api/decisions", headers, answer)).status).toBe(403);
    expect((await ask(server, "/api/export/labels.csv", headers)).status).toBe(403);
  }
  expect((await server.api("/api/state")).counts.normal).toBe(0);
  expect((await ask(server, "/api/decisions", { origin: `http://${host}` }, answer)).status).toBe(200);
  for (const path of ["/", "/api/state", "/api/export/labels.csv", "/api/export/report.html?case=s1-1"])
    expect((await ask(server, path)).headers["content-security-policy"]).toContain("default-src 'self'");
});

test("the default token is needed on loopback, outlasts a restart, and leaves the url usable as a base", async () => {
  const store = freshStore();
  const { url, token, close } = await reviewing({ store });
  for (const path of ["/", "/api/state", "/api/export/labels.csv", `/token/${"0".repeat(48)}/api/state`])
    expect((await ask({ url }, path)).status).toBe(401);
  for (const address of [url, `${url}api/state`, new URL("api/cases?limit=1", url)])
    expect((await fetch(address)).status).toBe(200);
  // The empty case is refused only after the token was taken.
  await expect(referrerTo(url)({} as never)).rejects.toThrow(/view\./);
  await expect(referrerTo(new URL("/", url).href, token)({} as never)).rejects.toThrow(/view\./);
  await expect(referrerTo(new URL("/", url).href)({} as never)).rejects.toThrow(/needs its token/);
  await close();
  const entries = () => readdirSync(store).map((name) => join(store, name));
  for (const path of entries()) chmodSync(path, 0o755);
  expect((await reviewing({ store })).token).toBe(token);
  expect(readFileSync(join(store, "token"), "utf8").trim()).toBe(token);
  if (process.platform !== "win32") expect(entries().filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test.skipIf(!CHROMIUM || process.platform !== "linux")(
  "the browser is signed in without the token on its command line, and to two servers at once",
  async () => {
    const [store, bin] = [freshStore(), join(scratch, "browser")];
    const [browser, heard] = [join(bin, "browser"), join(bin, "heard")];
    mkdirSync(bin);
    writeFileSync(browser, `#!/bin/sh\necho "$@" > "${heard}"\n`, { mode: 0o755 });
    const env = { PATH: process.env.PATH, BROWSER: browser };
    const first = await listening(started(process.execPath, [BIN, "review", "--store", store, "--port", 0], { env }));
    const address = await until(() => existsSync(heard) && readFileSync(heard, "utf8").trim());
    expect(address).toBe(pathToFileURL(join(store, "open.html")).href);
    expect(statSync(new URL(address)).mode & 0o077).toBe(0);
    const second = await reviewingTrained();
    const page = await (await opened(second.url)).context().browser().newPage();
    await page.goto(address, { waitUntil: "commit" });
    await page.waitForURL(new URL("/", first.url).href);
    await page.goto(second.url);
    for (const { url } of [first, second]) expect((await page.goto(new URL("/", url).href)).status()).toBe(200);
    const cookies = await page.context().cookies();
    expect(cookies.map(({ expires }) => expires > Date.now() / 1000)).toEqual([true, true]);
  },
);

test("any other address gets a token, which every route needs", async () => {
  const server = await reviewing({ host: "0.0.0.0" });
  const token = new URL(server.url).searchParams.get("token");
  expect(token.length).toBeGreaterThanOrEqual(32);
  for (const path of ["/", "/app.js", "/openapi.json", "/api/state", "/?token=wrong", `/api/state?token=${token}`])
    expect((await ask(server, path, { authorization: "Bearer wrong" })).status).toBe(401);
  expect((await ask(server, "/api/state", { authorization: `Bearer ${token}`, host: "audit.example" })).status).toBe(
    200,
  );
  const stranger = { url: server.url };
  const [cookie] = (await ask(stranger, `/?token=${token}`)).headers["set-cookie"];
  expect(cookie).toContain("HttpOnly");
  const signedIn = { cookie: cookie.split(";")[0] };
  expect((await ask(stranger, "/api/state", signedIn)).status).toBe(200);
  expect((await ask(server, "/api/undo", { ...signedIn, origin: "https://evil.example" }, "{}")).status).toBe(403);
  await expect(reviewing({ token: "short" })).rejects.toThrow(/at least 16/);
});

test("requests are checked, and a large one is refused before it is read", async () => {
  const server = await reviewingTrained();
  const refusals = [
    ["/api/decisions", "{", 400, /not JSON.*"code":"not-json"/],
    [
      "/api/decisions",
      '{"case":"s1-1","action":"maybe"}',
      400,
      /action: .*"code":"invalid-request","fields":\{"field":"action"/,
    ],
    ["/api/decisions", '{"case":"nope","action":"normal"}', 404, /no case/],
    ["/api/preview", '{"name":"x","sha256":"../review.db"}', 400, /sha256: /],
    ["/api/cases?limit=-1", undefined, 400, /limit: /],
    ["/../package.json", undefined, 404, /no such page.*"code":"unknown-route"/],
  ];
  for (const [path, body, status, message] of refusals)
    expect(await ask(server, path, {}, body)).toMatchObject({ status, text: expect.stringMatching(message) });
  expect((await ask(server, "/api/uploads?name=x", { "content-length": 2 ** 31 + 1 }, "x")).status).toBe(413);
  expect((await ask(server, "/api/decisions", { "content-length": 2 ** 24 + 1 }, "{")).status).toBe(413);
  await expect(reviewing({ port: Number(new URL(server.url).port) })).rejects.toThrow(/is in use/);
});

test("OpenAPI describes the routes", async () => {
  const { paths } = await (await reviewingTrained()).api("/openapi.json");
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(["/api/state", "/api/findings", "/api/controls"]));
  expect(paths["/api/decisions"].post.requestBody.content["application/json"].schema.required).toEqual([
    "case",
    "action",
  ]);
  expect(paths["/api/cases"].get.responses.default.content["application/json"].schema.required).toEqual([
    "error",
    "code",
    "fields",
    "wording",
  ]);
  expect(paths["/api/cases"].get.parameters.map(({ name }) => name)).toContain("filter");
});
