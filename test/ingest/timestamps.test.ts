import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { logFromEvents } from "../../src/index.ts";
import { midnight } from "../../src/ingest/time/timestamps.ts";

async function times(texts, options) {
  const log = await logFromEvents(
    texts.map((time, at) => ({ case: at, activity: "A", time })),
    options,
  );
  return Array.from(log.time, (time) => new Date(time).toISOString());
}

test.each([
  "2024-03-14T15:04:05Z",
  "2024-03-14 15:04:05",
  "2024-03-14T16:04:05+01:00",
  "2024-03-14T09:34:05.000-0530",
  "2024-03-14 17:04:05 +02",
  "2024/03/14 15:04:05.000",
  "14.03.2024 15:04:05",
  "14/03/24 15:04:05",
  "3/14/2024 3:04:05 PM",
  "14-Mar-2024 15:04:05",
  "14MAR2024:15:04:05",
  "Thursday, March 14, 2024 at 3:04:05 pm",
  "Thu, 14 Mar 2024 15:04:05 GMT",
  "14. März 2024 15:04:05",
  "20240314T150405Z",
  "20240314150405",
  "1710428645",
  "1710428645000",
  "1710428645000000000",
  "45365.627835648",
])("%s is read", async (text) => {
  expect(await times([text])).toEqual(["2024-03-14T15:04:05.000Z"]);
});

test("twelve-hour clocks start at 12 am, and 24:00 ends a day", async () => {
  expect(await times(["2024-01-01 12:00 AM", "2024-01-01 12:00 PM", "2024-01-01T24:00:00"])).toEqual([
    "2024-01-01T00:00:00.000Z",
    "2024-01-01T12:00:00.000Z",
    "2024-01-02T00:00:00.000Z",
  ]);
});

test("the calendar agrees with Date", () => {
  const parts = [fc.integer({ min: 100, max: 9999 }), fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 31 })];
  const agrees = (year, month, day) => {
    const date = new Date(Date.UTC(year, month - 1, day));
    expect(midnight(year, month, day)).toBe(date.getUTCDate() === day ? date.getTime() : Number.NaN);
  };
  fc.assert(fc.property(...parts, agrees), {
    seed: 1,
    numRuns: 5000,
    examples: [
      [1900, 2, 29],
      [2000, 2, 29],
    ],
  });
});

describe("day and month", () => {
  const unclear = ["01/02/2024 09:00", "03/04/2024 09:00"];

  test("the last row can decide", async () => {
    expect((await times([...unclear, "13/04/2024"]))[0]).toBe("2024-02-01T09:00:00.000Z");
    expect((await times([...unclear, "04/13/2024"]))[0]).toBe("2024-01-02T09:00:00.000Z");
  });

  test.each([".", "/"])("a short year before %s is not taken for a day", async (mark) => {
    const [yearFirst, yearLast] = [
      ["24.01.13", "24.02.03", "24.02.28"],
      ["13.01.24", "03.02.24", "28.02.24"],
    ].map((dates) => dates.map((date) => date.replaceAll(".", mark)));
    const right = ["01-13", "02-03", "02-28"].map((day) => `2024-${day}T00:00:00.000Z`);
    await expect(times(yearFirst)).rejects.toThrow(
      /line 1.*ambiguous.*year is last.*46 d .*`dateFormat: "year-first"`/,
    );
    expect(await times(yearFirst, { dateFormat: "year-first" })).toEqual(right);
    expect(await times(yearFirst, { like: { dateOrder: "year-first" } })).toEqual(right);
    expect(await times(yearLast)).toEqual(right);
  });

  test("a tie is refused, with the option that settles it", async () => {
    await expect(times(unclear)).rejects.toThrow(
      /line 1.*"01\/02\/2024 09:00" is ambiguous.*`dateFormat: "day-first"`/,
    );
    await expect(times(["24-03-01"])).rejects.toThrow(/year-first/);
  });

  test.each([
    ["day-first", "02-01"],
    ["DD/MM/YYYY HH:mm", "02-01"],
    ["%m/%d/%Y %H:%M", "01-02"],
    ["month-first", "01-02"],
  ])("dateFormat %s settles it", async (dateFormat, date) => {
    expect((await times(unclear, { dateFormat }))[0]).toBe(`2024-${date}T09:00:00.000Z`);
  });

  test("a remembered order settles a tie, and yields to the file", async () => {
    const { layout: like } = await logFromEvents([{ case: 1, activity: "A", time: "04/13/2024" }]);
    expect((await times(unclear, { like }))[0]).toBe("2024-01-02T09:00:00.000Z");
    expect((await times([...unclear, "13/04/2024"], { like }))[0]).toBe("2024-02-01T09:00:00.000Z");
  });

  test("rows in both orders name each other", async () => {
    await expect(times(["13/04/2024", "04/13/2024"])).rejects.toThrow(/line 2.*"13\/04\/2024" on line 1/);
  });
});

test.each([
  "2024-02-30 09:00",
  "2023-02-29",
  "2024-13-01T00:00:00Z",
  "2024-01-01 25:00",
  "2024-01-01 10:00 PST",
  "soon",
])("%s is refused by value", (text) =>
  expect(times(["2024-01-01", text])).rejects.toThrow(new RegExp(`line 2.*${text}`)),
);

test("a zone applies to times without one, on both sides of a change of clocks", async () => {
  const texts = ["2024-03-31 01:30", "2024-03-31 03:30", "2024-07-01 12:00", "2024-07-01T12:00:00Z"];
  expect(await times(texts, { timeZone: "Europe/Amsterdam" })).toEqual([
    "2024-03-31T00:30:00.000Z",
    "2024-03-31T01:30:00.000Z",
    "2024-07-01T10:00:00.000Z",
    "2024-07-01T12:00:00.000Z",
  ]);
  const twiceAndNever = ["2024-10-27 02:30", "2024-03-31 02:30"];
  expect((await times(twiceAndNever, { timeZone: "Europe/Amsterdam" })).sort()).toEqual([
    "2024-03-31T01:30:00.000Z",
    "2024-10-27T00:30:00.000Z",
  ]);
  for (const [timeZone, instant] of [
    ["-03:30", "15:30"],
    ["America/St_Johns", "15:30"],
    ["Asia/Kathmandu", "06:15"],
  ])
    expect(await times(["2024-01-01 12:00"], { timeZone })).toEqual([`2024-01-01T${instant}:00.000Z`]);
  await expect(times(texts, { timeZone: "Mars/Olympus" })).rejects.toThrow(/not a time zone/);
});
