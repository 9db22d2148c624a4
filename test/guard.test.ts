import { request } from "node:http";
import { expect, test } from "vitest";
import { reviewing } from "./support/reviews.ts";

/** Unlike fetch, this may set any header. It always connects to loopback. */
function ask({ url }, path, headers = {}, body = undefined) {
  return new Promise((resolve, reject) => {
    const where = {
      host: "127.0.0.1",
      port: new URL(url).port,
      path,
      headers,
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

test("on loopback, foreign hosts and origins are refused", async () => {
  const server = await reviewing();
  const { host, hostname } = new URL(server.url);
  expect(hostname).toBe("127.0.0.1");
  const answer = JSON.stringify({ case: "s1-1", action: "normal" });
  for (const headers of [
    { host: "evil.example" },
    { host: "127.0.0.1.evil.example:80" },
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

test("any other address gets a token, which every route needs", async () => {
  const server = await reviewing({ host: "0.0.0.0" });
  const token = new URL(server.url).searchParams.get("token");
  expect(token.length).toBeGreaterThanOrEqual(32);
  for (const path of ["/", "/app.js", "/openapi.json", "/api/state", "/?token=wrong", `/api/state?token=${token}`])
    expect((await ask(server, path, { authorization: "Bearer wrong" })).status).toBe(401);
  expect((await ask(server, "/api/state", { authorization: `Bearer ${token}`, host: "audit.example" })).status).toBe(
    200,
  );
  const [cookie] = (await ask(server, `/?token=${token}`)).headers["set-cookie"];
  expect(cookie).toContain("HttpOnly");
  const signedIn = { cookie: cookie.split(";")[0] };
  expect((await ask(server, "/api/state", signedIn)).status).toBe(200);
  expect((await ask(server, "/api/undo", { ...signedIn, origin: "https://evil.example" }, "{}")).status).toBe(403);
  await expect(reviewing({ token: "short" })).rejects.toThrow(/at least 16/);
});

test("requests are checked, and a large one is refused before it is read", async () => {
  const server = await reviewing();
  const refusals = [
    ["/api/decisions", "{", 400, /not JSON/],
    ["/api/decisions", '{"case":"s1-1","action":"maybe"}', 400, /action: /],
    ["/api/decisions", '{"case":"nope","action":"normal"}', 404, /no case/],
    ["/api/preview", '{"name":"x","sha256":"../review.db"}', 400, /sha256: /],
    ["/api/cases?limit=-1", undefined, 400, /limit: /],
    ["/../package.json", undefined, 404, /no such page/],
  ];
  for (const [path, body, status, message] of refusals)
    expect(await ask(server, path, {}, body)).toMatchObject({ status, text: expect.stringMatching(message) });
  expect((await ask(server, "/api/uploads?name=x", { "content-length": 2 ** 31 + 1 }, "x")).status).toBe(413);
  await expect(reviewing({ port: Number(new URL(server.url).port) })).rejects.toThrow(/is in use/);
});

test("OpenAPI describes the routes", async () => {
  const { paths } = await (await reviewing()).api("/openapi.json");
  expect(Object.keys(paths)).toHaveLength(20);
  expect(paths["/api/decisions"].post.requestBody.content["application/json"].schema.required).toEqual([
    "case",
    "action",
  ]);
  expect(paths["/api/cases"].get.parameters.map(({ name }) => name)).toContain("filter");
});
