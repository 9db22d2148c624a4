import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { fileError, InputError } from "../core/errors.ts";
import { writeAtomically } from "../core/files/write-file.ts";
import { option, said } from "../core/messages.ts";
import { Random, randomFor } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import { DAY } from "../log/time-units.ts";
import { Purchase, SCHEMES, type Scheme } from "./purchase.ts";
import { Series } from "./series.ts";

export interface SampleOptions extends Reporter {
  /** The folder to write to. It is made if it is not there. */
  readonly out: string;
  readonly cases?: number;
  readonly seed?: number;
}

export interface Sample {
  /** The paths of the synthetic log, of the true label and scheme of every case, and of the known frauds' ids. */
  readonly log: string;
  readonly labels: string;
  readonly knownFrauds: string;
  readonly cases: number;
  readonly events: number;
  /** The scheme of each planted fraud, by case id. */
  readonly frauds: ReadonlyMap<string, Scheme>;
  /** Up to 40 of the frauds, drawn at random: what an auditor would start from. */
  readonly known: readonly string[];
}

const LOG_HEADER = "case,activity,time,resource,amount,vendor,category,department,terms\n";
const LABELS_HEADER = "case,label,scheme\n";
const FRAUD_SHARE = 0.02;
const KNOWN_FRAUDS = 40;
const MOST_CASES = 10_000_000;
const FIRST_DAY = Date.UTC(2024, 0, 1);

/** Simulates a purchase-to-pay process with planted frauds, and writes it to a folder as it goes. */
export async function sample({ out, cases = 20_000, seed = 1, onProgress }: SampleOptions): Promise<Sample> {
  if (!Number.isInteger(cases) || cases < 1 || cases > MOST_CASES) {
    throw new InputError(
      "not-whole",
      said`${option("cases")} must be a whole number from 1 to ${MOST_CASES}, not ${cases}.`,
      { option: "cases", value: cases },
    );
  }
  if (!Number.isInteger(seed) || seed < 0)
    throw new InputError("not-whole", said`${option("seed")} must be a whole number from 0, not ${seed}.`, {
      option: "seed",
      value: seed,
    });
  const random = new Random(seed);
  const series = new Series(randomFor("series", seed));
  const idOf = (caseIndex: number): string => `PO-${String(caseIndex + 1).padStart(7, "0")}`;
  const frauds = new Map<string, Scheme>();
  let events = 0;

  function* logLines(): Generator<string> {
    yield LOG_HEADER;
    for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
      const id = idOf(caseIndex);
      const scheme = random.chance(FRAUD_SHARE) ? random.pick(SCHEMES) : undefined;
      const start = FIRST_DAY + (730 * DAY * caseIndex) / cases;
      const purchase = series.inPlaceOf(new Purchase(random, start, scheme), start);
      if (purchase.scheme) frauds.set(id, purchase.scheme);
      events += purchase.events.length;
      if (caseIndex % 4096 === 0) onProgress?.({ task: "Simulating purchases", done: caseIndex / cases });
      yield purchaseLines(id, purchase);
    }
  }
  function* labelLines(): Generator<string> {
    yield LABELS_HEADER;
    for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
      const scheme = frauds.get(idOf(caseIndex));
      yield `${idOf(caseIndex)},${scheme ? "deviant" : "normal"},${scheme ?? ""}\n`;
    }
  }

  await mkdir(out, { recursive: true }).catch((error) => Promise.reject(fileError(out, error)));
  const [log, labels, knownFrauds] = ["log.csv", "labels.csv", "known-frauds.txt"].map((name) => join(out, name));
  await Promise.all([
    refuseOthersFile(log, `${LOG_HEADER}PO-0`),
    refuseOthersFile(labels, `${LABELS_HEADER}PO-0`),
    refuseOthersFile(knownFrauds, "PO-0"),
  ]);
  await writeAtomically(log, logLines());
  await writeAtomically(labels, labelLines());
  const known = random
    .shuffle([...frauds.keys()])
    .slice(0, KNOWN_FRAUDS)
    .sort();
  await writeAtomically(
    knownFrauds,
    known.map((id) => `${id}\n`),
  );
  return { log, labels, knownFrauds, cases, events, frauds, known };
}

/** An earlier sample may be replaced, but not a user's own file of the same name. */
async function refuseOthersFile(path: string, ownStart: string): Promise<void> {
  const file = await open(path).catch(() => undefined);
  const start = await file?.read({ buffer: Buffer.alloc(ownStart.length) }).catch(() => undefined);
  await file?.close();
  if (start?.bytesRead && start.buffer.toString() !== ownStart) {
    throw new InputError(
      "would-overwrite",
      said`${path} exists and is not from an earlier sample. Give ${option("out")} another folder.`,
      { path },
    );
  }
}

function purchaseLines(id: string, { events, setting, terms }: Purchase): string {
  const caseCells = `${setting.vendor},${setting.category.name},${setting.department},${terms}\n`;
  let lines = "";
  for (const { activity, time, resource, amount } of events) {
    const instant = `${new Date(time).toISOString().slice(0, 19)}Z`;
    lines += `${id},${activity},${instant},${resource},${amount?.toFixed(2) ?? ""},${caseCells}`;
  }
  return lines;
}
