import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { findings } from "../../src/findings/findings.ts";
import { readJsonItems } from "../../src/ingest/ocel/json-items.ts";
import { readLog } from "../../src/ingest/read-log.ts";
import { findAttribute } from "../../src/log/log.ts";
import { sqliteFile } from "../support/databases.ts";
import { file } from "../support/files.ts";

const day = (number) => (number ? `2024-03-0${number}T09:00:00Z` : "1970-01-01T00:00:00Z");
/** Id, type, values as [name, value, day], and related objects. Vendors have no events, and claims none with an order. */
const OBJECTS = [
  [
    "o1",
    "Order",
    [
      ["price", 10, 0],
      ["price", 99, 9],
      ["price", 20, 3],
    ],
    ["v1", "i2", "c1"],
  ],
  ["o2", "Order", [["price", 5, 4]], []],
  ["o3", "Order", [], []],
  [
    "i1",
    "invoice",
    [
      ["state", "open", 0],
      ["state", "paid", 5],
    ],
    [],
  ],
  ["i2", "invoice", [["state", "open", 0]], []],
  ["v1", "vendor", [["land", "A & B", 0]], ["o2"]],
  ["c1", "claim", [], []],
];
/** Id, activity, day, user and objects, not in the order of time. */
const EVENTS = [
  ["e1", "Create", 1, "ann", ["o1", "o2", "o1"]],
  ["e5", "Pay", 6, "bob", ["o2", "i1"]],
  ["e2", "Bill", 3, "bob", ["o1", "i1"]],
  ["e3", "Claim", 4, "eve", ["c1", "i2"]],
  ["e4", "Pay", 5, "ann", ["o1", "i2", "i1"]],
];

function json() {
  const relationships = (ids) => ids.map((objectId, at) => ({ objectId, qualifier: `q${at}` }));
  const events = EVENTS.map(([id, type, at, value, ids]) => ({
    id,
    type,
    time: day(at),
    attributes: [{ name: "user", value }],
    relationships: relationships(ids),
  }));
  const objects = OBJECTS.map(([id, type, values, ids]) => ({
    id,
    type,
    attributes: values.map(([name, value, at]) => ({ name, value, time: day(at) })),
    relationships: relationships(ids),
  }));
  return JSON.stringify({ events, objects, objectTypes: [], eventTypes: [] }, null, 1);
}

function xml() {
  const inner = (values, ids) =>
    `<attributes>${values.map(([name, value, at]) => `<attribute name="${name}" time="${day(at)}">${String(value).replace("&", "&amp;")}</attribute>`).join("")}</attributes>
     <objects>${ids.map((id) => `<relationship object-id="${id}" qualifier="q"/>`).join("")}</objects>`;
  const objects = OBJECTS.map(
    ([id, type, values, ids]) => `<object id="${id}" type="${type}">${inner(values, ids)}</object>`,
  );
  const events = EVENTS.map(
    ([id, type, at, user, ids]) =>
      `<event id="${id}" type="${type}" time="${day(at)}">${inner([["user", user]], ids)}</event>`,
  );
  return `<?xml version="1.0"?><log><object-types><object-type name="Order"><attributes><attribute name="unused" type="string"/>
    </attributes></object-type></object-types><objects>${objects.join("")}</objects><events>${events.join("")}</events></log>`;
}

function sqlite() {
  const table = (name, columns, rows) =>
    `CREATE TABLE "${name}" (${columns}); ${rows.map((row) => `INSERT INTO "${name}" VALUES (${row.map((cell) => (cell === null ? "NULL" : `'${cell}'`))});`).join("")}`;
  const common = (kind, entries, rowsOf, columns) => {
    const types = [...new Set(entries.map(([, type]) => type))];
    const from = kind === "event" ? "ocel_event_id, ocel_object_id" : "ocel_source_id, ocel_target_id";
    return [
      table(
        kind,
        "ocel_id, ocel_type",
        entries.map((entry) => entry.slice(0, 2)),
      ),
      table(
        `${kind}_map_type`,
        "ocel_type, ocel_type_map",
        types.map((type) => [type, `${type}s`]),
      ),
      table(
        `${kind}_object`,
        from,
        entries.flatMap((entry) => entry.at(-1).map((id) => [entry[0], id])),
      ),
      ...types.map((type) =>
        table(`${kind}_${type}s`, columns, entries.filter((entry) => entry[1] === type).flatMap(rowsOf)),
      ),
    ].join("");
  };
  const names = ["price", "state", "land"];
  const changes = ([id, , values]) =>
    values.map(([name, value, at]) => [
      id,
      at ? day(at) : null,
      at ? name : null,
      ...names.map((other) => (other === name ? value : null)),
    ]);
  return sqliteFile(
    common("event", EVENTS, ([id, , at, user]) => [[id, day(at), user]], "ocel_id, ocel_time, user") +
      common("object", OBJECTS, changes, `ocel_id, ocel_time, ocel_changed_field, ${names}`),
  );
}

function csv() {
  const list = (ids, letter) =>
    `"[${ids
      .filter((id) => id[0] === letter)
      .map((id) => `'${id}'`)
      .join(", ")}]"`;
  const rows = EVENTS.map(([id, type, at, user, ids]) => [
    id,
    day(at),
    type,
    user,
    ...[..."oic"].map((letter) => list(ids, letter)),
  ]);
  return ["ocel:eid,ocel:timestamp,ocel:activity,user,ocel:type:Order,ocel:type:invoice,ocel:type:claim", ...rows].join(
    "\n",
  );
}

/** The values of a column, with a bar between events and a slash between cases. */
function valuesOf(log, name) {
  const { codes, texts, perCase } = name ? findAttribute(log, name) : log.activity;
  const inCase = (_, at) =>
    Array.from(
      log.time.subarray(log.caseStart[at], log.caseStart[at + 1]),
      (_, step) => texts[codes[perCase ? at : log.caseStart[at] + step]],
    );
  return log.caseIds.map((id, at) => inCase(id, at).join("|")).join(" / ");
}

describe.each([
  ["JSON", () => file(json())],
  ["gzipped XML", () => file(gzipSync(xml()))],
  ["SQLite", sqlite],
  ["CSV", () => file(csv())],
])("an object-centric log in %s", (form, write) => {
  test("lists its types until one is chosen", async () => {
    const path = write();
    const types = [
      { name: "Order", objects: 2, events: 4 },
      { name: "invoice", objects: 2, events: 4 },
      { name: "claim", objects: 1, events: 1 },
    ];
    await expect(readLog(path)).rejects.toMatchObject({
      code: "needs-object-type",
      fields: { types },
      message: expect.stringContaining('"claim" (1 object, 1 event)'),
    });
    await expect(readLog(path, { objectType: "bill" })).rejects.toMatchObject({ code: "unknown-object-type" });
  });

  test("has a case for each object, and at each event only what was known by then", async () => {
    const path = write();
    const log = await readLog(path, { objectType: "ORDER" });
    expect(log).toMatchObject({ caseIds: ["o1", "o2"], layout: { format: "ocel", objectType: "Order" } });
    expect(log.notices.join()).toContain("leaves out 1 event");
    const expected = {
      "": "Create|Bill|Pay / Create|Pay",
      user: "ann|bob|ann / ann|bob",
      invoice: "|i1|i1, i2 / |i1",
      "invoice count": "0|1|2 / 0|1",
      "cases of invoice": "|1|1 / |2",
      ...(form !== "CSV" && {
        price: "10|20|20 / |5",
        "invoice state": "|open| / |paid",
        "vendor land": "A & B|A & B|A & B / A & B|A & B",
        claim: "||c1 / |",
      }),
    };
    expect(Object.fromEntries(Object.keys(expected).map((name) => [name, valuesOf(log, name)]))).toEqual(expected);
    expect((await readLog(path, { like: log.layout })).layout).toEqual(log.layout);
  });
});

test("the manual's controls find the invoice that was paid through two orders", async () => {
  const page = readFileSync(new URL("../../docs/object-centric.md", import.meta.url), "utf8");
  const [path, controls] = [file(/```csv\r?\n(.*?)```/s.exec(page)[1]), /```text\r?\n(.*?)```/s.exec(page)[1]];
  const exceptions = async (objectType, controls) =>
    (await findings(await readLog(path, { objectType }), { controls })).findings.map(({ cases }) => cases);
  expect(await exceptions("order", controls)).toEqual([["po-3"], ["po-3"]]);
  expect(await exceptions("invoice", 'Twice: "order count" > 1')).toEqual([["inv-7"]]);
});

test("lists are read as Python writes them, and two types may use one id", async () => {
  const header = "ocel:activity,ocel:timestamp,ocel:type:a,ocel:type:b\n";
  const log = await readLog(file(`${header}X,2024-03-01,"[""O'Neil, J"", 'a\\\\b\\xe9', 7, np.str_('z')]",7`), {
    objectType: "a",
  });
  expect(log.caseIds).toEqual(["O'Neil, J", "a\\bé", "7", "z"]);
  const broken = file(`${header.toUpperCase()}X,2024-03-01,['cut,7\nX,2024-03-01,1,7\nX,soon,2,7`);
  await expect(readLog(broken)).rejects.toThrow(/line 2: .* is no list/);
  const rest = await readLog(broken, { objectType: "a", skipBadRows: true });
  expect(rest).toMatchObject({ caseIds: ["1"], layout: { skippedRows: 2 } });
});

test("JSON is read wherever its chunks end, with long numbers and Python's NaN", async () => {
  const text =
    '{"a]": "[{", "events": [{"id": 9007199254740993, "x": [NaN, "NaN\\"}\\\\"]},\n{"id": 0.12345678901234567}]}';
  for (const size of [1, 7, 1000]) {
    const items = [];
    const chunks = text.match(new RegExp(`[^]{1,${size}}`, "g"));
    await readJsonItems({ name: "", chunks }, (...item) => items.push(item));
    expect(items).toEqual([
      ["events", { id: "9007199254740993", x: [null, 'NaN"}\\'] }, 1],
      ["events", { id: Number("0.12345678901234567") }, 2],
    ]);
  }
});

test.each([
  ["cut JSON", json().slice(0, -40), "malformed-json"],
  ["cut XML", xml().slice(0, -40), "malformed-xml"],
  ["an event's bad time", json().replace(day(6), "soon"), "not-a-time"],
  ["a change's bad time", json().replace(day(9), "soon"), "not-a-time"],
  ["OCEL 1.0 in JSON", '{"ocel:global-log": {}, "ocel:events": {}}', "ocel-1"],
  ["OCEL 1.0 in XML", '<log><global scope="log"><list key="object-types"/></global><events/></log>', "ocel-1"],
])("%s is refused", async (_, text, code) => {
  await expect(readLog(file(text), { objectType: "order" })).rejects.toMatchObject({ code });
});
