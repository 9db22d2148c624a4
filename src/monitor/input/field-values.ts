import { InputError } from "../../core/errors.ts";

export const MOST_ID_LENGTH = 1000;

export function textOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (value === undefined || value === null) return "";
  if (value instanceof Date) return value.toJSON() ?? String(value);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function needed(value: unknown, name: string): string {
  const text = typeof value === "object" ? "" : textOf(value);
  if (!text)
    throw new InputError("missing-event-field", `the event has no "${name}". Give it as text.`, { field: name });
  if (text.length > MOST_ID_LENGTH)
    throw new InputError("event-field-too-long", `its "${name}" is over ${MOST_ID_LENGTH} characters long.`, {
      field: name,
      most: MOST_ID_LENGTH,
    });
  exact(value, name);
  return text;
}

export function exact(value: unknown, name: string): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new InputError("inexact-number", `its "${name}" is a number too long to be exact. Put it in quotes.`, {
      field: name,
    });
  return value;
}

/** A number above 0 that tells the names within one case apart (FNV-1a), without a table that would grow for ever. */
export function keyOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return hash >>> 2 || 1;
}
