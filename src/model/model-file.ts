import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { fileError, InputError } from "../core/errors.ts";
import { writeAtomically } from "../core/files/write-file.ts";
import { option, said } from "../core/messages.ts";
import { MODEL_FORMAT, migrated, withFieldRenamed } from "./migrations.ts";
import type { Model } from "./model.ts";

const FORMAT = "offpath model";
const OPENING = `{"format":"${FORMAT}"`;
export const MOST_MODEL_BYTES = 400e6;

/** JSON has no typed arrays, so they are stored as the base64 of their little-endian bytes. */
function packArrays(_key: string, value: unknown): unknown {
  if (!(value instanceof Float32Array || value instanceof Int32Array)) return value;
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64");
}

export function checksum(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The contents of a model's file. */
export function modelText(model: Model): string {
  return fileText(model, MODEL_FORMAT);
}

/** Tells models apart. Stores keep it, so a model of format 1 has the one that it had in that format. */
export function fingerprint(model: Model): string {
  const { utcHours, ...plan } = model.plan;
  return checksum(
    utcHours ? fileText(withFieldRenamed({ ...model, plan }, "calibration", "link"), 1) : fileText(model, 2),
  );
}

function fileText(model: object, version: number): string {
  const json = JSON.stringify(model, packArrays);
  return `${OPENING},"version":${version},"sha256":"${checksum(json)}",\n"model":${json}}\n`;
}

/** Writes a model as one JSON file. A crash leaves the earlier file, if there was one, untouched. */
export async function saveModel(model: Model, path: string): Promise<void> {
  await writeAtomically(path, [modelText(model)]);
}

export async function loadModel(path: string): Promise<Model> {
  return parseModel(await readModelText(path).catch((error) => Promise.reject(fileError(path, error))), path);
}

/** `path` says in messages where the text came from. */
export async function parseModel(text: string, path: string): Promise<Model> {
  const damaged = (why: string): InputError =>
    new InputError(
      "damaged-model",
      `${path}: the model file is damaged (${why}). Restore it from a copy, or train again.`,
      { path },
    );
  let file: { format?: unknown; version?: unknown; sha256?: unknown; model?: unknown };
  try {
    file = JSON.parse(text) ?? {};
  } catch {
    throw damaged("it is cut short or garbled");
  }
  const version = Number.isInteger(file.version) ? (file.version as number) : 0;
  if (version > MODEL_FORMAT) {
    const problem = `${path} has model format ${version}, and this offpath reads up to ${MODEL_FORMAT}`;
    throw new InputError("newer-model", `${problem}. Upgrade to a newer offpath.`, { path, version });
  }
  if (file.format !== FORMAT || version < 1) throw damaged("its format or version is not valid");
  if (file.sha256 !== checksum(JSON.stringify(file.model ?? null))) throw damaged("its checksum does not match");
  const { storedModel } = await import("./model-schema.ts");
  const { data, error } = storedModel.safeParse(migrated(file.model, version));
  if (error) throw damaged(`${error.issues[0].path.join(".") || "a part"} is not valid`);
  return data;
}

/** Looks at the start first, so that a large file of another kind is refused at once. */
async function readModelText(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer } = await file.read({ buffer: Buffer.alloc(64), position: 0 });
    if (!buffer.includes(`"${FORMAT}"`) || (await file.stat()).size > MOST_MODEL_BYTES) {
      throw new InputError(
        "not-a-model",
        said`${path} is not an offpath model, or is damaged. Give ${option("model")} a file that train wrote.`,
        { path },
      );
    }
    return await file.readFile("utf8");
  } finally {
    await file.close();
  }
}
