import { Random } from "../../src/core/random.ts";
import { logFromEvents } from "../../src/index.ts";
import { numbersOf } from "../../src/log/values.ts";

export const START = Date.UTC(2024, 0, 1, 9);
const HOUR = 3_600_000;

/** One case for each string of activities, an hour apart. "B@30" happens 30 hours after the start. */
export function logOf(...traces) {
  return logFromEvents(
    traces.flatMap((trace, at) =>
      trace.split(" ").map((step, position) => {
        const [activity, hour = position] = step.split("@");
        return { case: `c${at + 1}`, activity, time: new Date(START + hour * HOUR) };
      }),
    ),
  );
}

/** Every event as a plain object, with each attribute in its type. */
export function eventsOf(log) {
  return log.caseIds.flatMap((id, at) =>
    Array.from({ length: log.caseStart[at + 1] - log.caseStart[at] }, (_, position) => {
      const event = log.caseStart[at] + position;
      const values = log.attributes.flatMap((attribute) => {
        const code = attribute.codes[attribute.perCase ? at : event];
        return code
          ? [[attribute.name, (attribute.type === "number" ? numbersOf(attribute) : attribute.texts)[code]]]
          : [];
      });
      const time = new Date(log.time[event]).toJSON();
      return { case: id, activity: log.activity.texts[log.activity.codes[event]], time, ...Object.fromEntries(values) };
    }),
  );
}

/** Random cases. In the deviant ones, "Skip Check" turns up early, and `noise` of all cases have the other label. */
export function plantedCases({ cases = 400, share = 0.25, noise = 0, seed = 1, extra = () => ({}) } = {}) {
  const random = new Random(seed);
  const events = [];
  const labels = [];
  for (let at = 0; at < cases; at++) {
    const id = `s${seed}-${at}`;
    const planted = random.chance(share);
    const deviant = planted !== random.chance(noise);
    const region = random.pick(["north", "south", "east"]);
    const steps = Array.from({ length: 4 + random.below(5) }, () => random.pick(["A", "B", "C", "D", "E"]));
    if (planted) steps[1] = "Skip Check";
    const attributes = extra({ deviant, steps, random });
    for (const [position, activity] of steps.entries()) {
      const time = new Date(START + (at * 5 + position + random.uniform()) * HOUR);
      const resource = random.pick(["ann", "bob", "cyd", "dee"]);
      events.push({ case: id, activity, time, resource, cost: random.below(500) + 0.5, region, ...attributes });
    }
    labels.push({ case: id, label: deviant ? "deviant" : "normal" });
  }
  return { events, labels, deviants: labels.filter(({ label }) => label === "deviant").map((entry) => entry.case) };
}

export async function plantedLog(options) {
  const planted = plantedCases(options);
  return { ...planted, log: await logFromEvents(planted.events) };
}

/** By counting pairs. */
export function naiveAuc(rows, deviants) {
  const isDeviant = new Set(deviants);
  const [high, low] = [true, false].map((side) => rows.filter((row) => isDeviant.has(row.case) === side));
  let wins = 0;
  for (const a of high) for (const b of low) wins += a.score > b.score ? 1 : a.score === b.score ? 0.5 : 0;
  return wins / (high.length * low.length);
}

export function csvOf(events) {
  const columns = [...new Set(events.flatMap(Object.keys))];
  const cell = (value = "") =>
    `"${(value instanceof Date ? value.toISOString() : String(value)).replaceAll('"', '""')}"`;
  return [columns, ...events.map((event) => columns.map((column) => event[column]))]
    .map((row) => `${row.map((value) => cell(value)).join(",")}\n`)
    .join("");
}
