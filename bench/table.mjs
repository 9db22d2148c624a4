// The sections of bench/timings.md: a row for each piece of work, and a column for each log.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { output } from "./timing.mjs";

const FILE = "bench/timings.md";

function cellText({ seconds, cpu, megabytes } = {}) {
  const times = [seconds, cpu].filter(Number.isFinite).map((time) => time.toFixed(time < 10 ? 2 : 0));
  return [...times, ...(megabytes ? [megabytes] : [])].join(" / ");
}

function tableLines(columns) {
  const names = new Set(Object.values(columns).flatMap(Object.keys));
  const rows = [...names].map((name) => [name, ...Object.values(columns).map((column) => cellText(column[name]))]);
  rows.unshift(["Work", ...Object.keys(columns)]);
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => row[at].length)));
  rows.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return rows.map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`);
}

/**
 * Prints the table that `timeOne` gives a column of for each subject. With `write`, it replaces what the section
 * `title` has after its first paragraph.
 */
export async function timeSection(title, subjects, timeOne, { write, note }) {
  const [columns, started] = [{}, performance.now()];
  const [date, commit] = [new Date().toISOString().slice(0, 10), write && output("git rev-parse --short HEAD").trim()];
  for (const subject of subjects) columns[subject.name] = await timeOne(subject);
  const table = tableLines(columns).join("\n");
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`${title}, in ${seconds} s (seconds / CPU seconds / MB)\n\n${table}\n`);
  if (!write) return;
  const machine = `${availableParallelism()} cores of ${cpus()[0].model.trim()} with Node ${process.versions.node}`;
  const method = `One run of commit ${commit} on ${date}, on ${machine}.\nThe load average at its end was ${loadavg()[1].toFixed(1)}.`;
  const body = `${[method, note].filter(Boolean).join(" ")}\n\n${table}\n`;
  const section = new RegExp(`(\\n## ${title}\\n\\n[^]*?\\n)(?:\\n(?!## )[^]*?)??(?=\\n## |$)`);
  writeFileSync(
    FILE,
    readFileSync(FILE, "utf8").replace(section, (_, head) => `${head}\n${body}`),
  );
}
