// npm run bench:accuracy -- --data DIR [--tasks a,b] [--seeds N] [--threads N] [hidden] [labelled] [reviews]
// Prints the README's accuracy figures as Markdown, with the default options and with every column kept.
// It splits the cases and measures the scores itself, so that a fault in `evaluate` cannot flatter them.
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { activeLearning, logFromEvents, replay, score, train } from "../dist/js/index.js";
import { printTable, readTask, short, tasksIn } from "./tasks.mjs";

const TRAINING_SHARE = 0.8;
const SETTINGS = { "Default options": {}, '`--keep "*"`': { keep: ["*"] } };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(["data", "tasks", "seeds", "threads"].map((name) => [name, { type: "string" }])),
});
if (!values.data) throw new Error("Name the data folder with --data.");

/** Each case with its label and its events, in the order in which the cases began. */
function casesOf({ log, labels }) {
  const events = new Map();
  for (const { event_id, ...event } of replay(log)) {
    if (!events.has(event.case)) events.set(event.case, []);
    events.get(event.case).push(event);
  }
  const labelOf = new Map(labels.map((entry) => [entry.case, entry.label]));
  return Array.from(events, ([id, caseEvents]) => ({ id, label: labelOf.get(id), events: caseEvents }));
}

const logOf = (cases) => logFromEvents(cases.flatMap(({ events }) => events));
const labelsOf = (cases) => cases.map(({ id, label }) => ({ case: id, label }));
const mean = (numbers) => numbers.reduce((total, number) => total + number, 0) / numbers.length;

function shuffled(cases, seed) {
  const keys = new Map(cases.map((one) => [one, createHash("sha256").update(`${seed} ${one.id}`).digest()]));
  return cases.toSorted((a, b) => Buffer.compare(keys.get(a), keys.get(b)));
}

/** The AUC of the scores and the F1 of the verdicts: of whole cases or, for an early model, of every prefix. */
async function tested(model, cases) {
  const log = await logOf(cases.map((one) => ({ events: one.events.slice(0, model.prefixes) })));
  const deviants = new Set(cases.flatMap(({ id, label }) => (label === "deviant" ? id : [])));
  const byScore = new Map();
  let [flags, hits] = [0, 0];
  for (const row of score(log, { model, everyPrefix: !!model.prefixes })) {
    const isDeviant = deviants.has(row.case);
    if (!byScore.has(row.score)) byScore.set(row.score, { deviant: 0, normal: 0 });
    byScore.get(row.score)[isDeviant ? "deviant" : "normal"]++;
    flags += Number(row.verdict === "deviant");
    hits += Number(row.verdict === "deviant" && isDeviant);
  }
  let [deviantRows, normalRows, wins] = [0, 0, 0];
  for (const [, { deviant, normal }] of [...byScore].sort(([a], [b]) => a - b)) {
    wins += deviant * (normalRows + normal / 2);
    deviantRows += deviant;
    normalRows += normal;
  }
  return { auc: wins / (deviantRows * normalRows), f1: (2 * hits) / (flags + deviantRows) };
}

/** Peeperkorn et al.: train on the cases that began first, as they stood when the others began. */
async function onLaterCases(cases, options, known) {
  const count = Math.floor(TRAINING_SHARE * cases.length);
  const cut = new Date(cases[count].events[0].time);
  const past = cases
    .slice(0, count)
    .map((one) => ({ ...one, events: one.events.filter(({ time }) => new Date(time) < cut) }))
    .filter(({ events }) => events.length);
  const labels = labelsOf(known(past, options.seed));
  const model = await train(await logOf(past), { ...options, labels });
  return { ...(await tested(model, cases.slice(count))), labels: labels.length };
}

function quarterOfDeviants(cases, seed) {
  const deviants = shuffled(
    cases.filter(({ label }) => label === "deviant"),
    seed,
  );
  return deviants.slice(0, Math.ceil(deviants.length / 4));
}

/** Folino et al.: hold out cases at random, label half of the others, and answer 8 rounds of 20 questions. */
async function afterReviews(cases, options) {
  const drawn = shuffled(cases, options.seed);
  const pool = drawn.slice(0, Math.round(TRAINING_SHARE * cases.length));
  const truth = new Map(pool.map(({ id, label }) => [id, label]));
  const loop = activeLearning(await logOf(pool), {
    ...options,
    labels: labelsOf(pool.slice(0, pool.length >> 1)),
    oracle: async (asked) => asked.map((question) => truth.get(question.case)),
    rounds: 8,
    count: 20,
  });
  let last;
  for await (last of loop);
  return { ...(await tested(last.model, drawn.slice(pool.length))), labels: last.labels.length };
}

const PROTOCOLS = {
  hidden: {
    title: "Running cases, from a quarter of the deviants and no normal case",
    group: "bpic",
    seeds: 3,
    run: (cases, options) => onLaterCases(cases, options, quarterOfDeviants),
  },
  labelled: {
    title: "Running cases, from all labels",
    group: "bpic",
    seeds: 3,
    run: (cases, options) => onLaterCases(cases, options, (past) => past),
  },
  reviews: {
    title: "Finished cases, from half of the labels and 160 suggested reviews",
    group: "review",
    seeds: 5,
    run: afterReviews,
  },
};

const tasks = Object.entries(tasksIn(values.data)).filter(([name]) => values.tasks?.split(",").includes(name) ?? true);
const threads = values.threads && Number(values.threads);
const rows = [];
for (const wanted of positionals.length ? positionals : Object.keys(PROTOCOLS)) {
  if (!PROTOCOLS[wanted]) throw new Error(`"${wanted}" is none of ${Object.keys(PROTOCOLS).join(", ")}.`);
  const { title, group, seeds, run } = PROTOCOLS[wanted];
  const chosen = tasks.filter(([, task]) => task.group === group);
  const results = Object.keys(SETTINGS).map(() => []);
  for (const [name, task] of chosen) {
    const cases = casesOf(await readTask(task));
    for (const [at, [setting, options]] of Object.entries(SETTINGS).entries()) {
      for (let seed = 1; seed <= Number(values.seeds ?? seeds); seed++) {
        const result = await run(cases, { ...options, prefixes: task.prefixes, seed, threads });
        console.error(`${wanted}, ${name}, ${setting}, seed ${seed}: ${short(result.auc)} / ${short(result.f1)}`);
        results[at].push(result);
      }
    }
  }
  if (!chosen.length) continue;
  const meanOf = (runs, figure) => mean(runs.map((result) => result[figure]));
  const cells = results.map((runs) => `${short(meanOf(runs, "auc"))} / ${short(meanOf(runs, "f1"))}`);
  rows.push([title, chosen.length, Math.round(meanOf(results[0], "labels")), ...cells]);
}
printTable([["Mean AUC / F1", "Tasks", "Labels in all", ...Object.keys(SETTINGS)], ...rows]);
