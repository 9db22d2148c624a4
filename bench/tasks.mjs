// The labelled tasks of a data folder, and the tables of their results. docs/figures.md says what the folder holds.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readLabels, readLog } from "../dist/js/index.js";

/** The tasks by name, with whole paths. `data` holds tasks.json, or a folder `tasks` that does. */
export function tasksIn(data) {
  const folder = existsSync(join(data, "tasks.json")) ? data : join(data, "tasks");
  const listed = Object.entries(JSON.parse(readFileSync(join(folder, "tasks.json"), "utf8")));
  return Object.fromEntries(
    listed.map(([name, task]) => [name, { ...task, log: join(folder, task.log), labels: join(folder, task.labels) }]),
  );
}

export async function readTask(task) {
  return { ...task, log: await readLog(task.log), labels: await readLabels(task.labels) };
}

export function printTable([header, ...rows]) {
  console.log(`${[header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

export const short = (value) => value.toFixed(3).replace(/^0/, "");
