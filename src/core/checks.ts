import { InputError } from "./errors.ts";
import { option, said } from "./messages.ts";
import { quoted } from "./words.ts";

export function checkWhole(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new InputError(
    "not-whole",
    said`${option(name)} must be a whole number from ${least} to ${most}, not ${value}.`,
    { option: name, value, least, most },
  );
}

export function checkAmong(name: string, value: string | undefined, allowed: readonly string[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw new InputError(
    "unknown-choice",
    said`${option(name)} ${quoted(String(value))} is not known. Choose from ${allowed.join(", ")}.`,
    { option: name, value, allowed },
  );
}
