import { InputError } from "./errors.ts";
import { quoted } from "./words.ts";

export function checkWhole(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new InputError(`${flag} must be a whole number from ${least} to ${most}, not ${value}.`);
}

export function checkAmong(flag: string, value: string | undefined, allowed: readonly string[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw new InputError(`${flag} ${quoted(String(value))} is not known. Choose from ${allowed.join(", ")}.`);
}
