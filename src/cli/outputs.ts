import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fileError, InputError } from "../core/errors.ts";
import { removeDrafts } from "../core/files/write-file.ts";
import { statOf } from "../ingest/input-files.ts";
import { logInputs, type ReadLogOptions } from "../ingest/read-log.ts";

/** The flags that name files to read, beside the log and its tables. */
export interface InputFlags {
  readonly labels?: unknown;
  readonly model?: unknown;
  readonly controls?: unknown;
}

export function otherInputs({ labels, model, controls }: InputFlags): string[] {
  return [labels, model, controls].filter((path) => typeof path === "string");
}

/** The files that a command reads. */
export function inputsOf(logs: readonly string[], flags: InputFlags & Pick<ReadLogOptions, "join">): string[] {
  const others = otherInputs(flags);
  return [...logInputs(logs, flags, others).paths, ...others];
}

/** Fails before the long work starts, and never lets an output replace one of the inputs. */
export async function checkDestination(out: string, inputs: readonly string[]): Promise<void> {
  await stat(dirname(out)).catch((error) => Promise.reject(fileError(dirname(out), error)));
  if (statOf(out)?.isFile() === false)
    throw new InputError("output-not-a-file", `${out} is not a plain file. Give --out the name of a file.`, {
      path: out,
    });
  await checkNoInput(out, inputs);
}

export async function checkNoInput(out: string, inputs: readonly string[]): Promise<void> {
  const [existing, ...sources] = await Promise.all(
    [out, ...inputs].map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  if (existing && sources.some((source) => source?.ino === existing.ino && source.dev === existing.dev)) {
    throw new InputError("output-is-an-input", `${out} is an input of this command. Give --out another name.`, {
      path: out,
    });
  }
}

/** Lets Ctrl-C remove half-written files. At other times it is left to end the process at once, even in a long fit. */
export async function whileWriting<Result>(write: () => Promise<Result>): Promise<Result> {
  const end = (signal: NodeJS.Signals): void => {
    removeDrafts();
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", end).once("SIGTERM", end);
  try {
    return await write();
  } finally {
    process.off("SIGINT", end).off("SIGTERM", end);
  }
}
