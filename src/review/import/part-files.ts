import { counted } from "../../core/words.ts";
import type { LogFile, Upload } from "./import-schemas.ts";

type Files = Omit<LogFile, "choices">;

/** The event files of one import of a log. */
export function eventFilesOf({ name, sha256, more = [] }: Files): Upload[] {
  return [{ name, sha256 }, ...more];
}

export function partName({ name, more = [] }: Files): string {
  return more.length ? `${name} with ${more.length > 1 ? counted(more.length, "more file") : more[0].name}` : name;
}

/** All files of some imports, each once, with what it is for. */
export function filesOf(parts: readonly Files[]): (Upload & { role: "log" | "table" })[] {
  const files = parts.flatMap((part) => [
    ...eventFilesOf(part).map((file) => ({ ...file, role: "log" as const })),
    ...(part.tables ?? []).map(({ name, sha256 }) => ({ name, sha256, role: "table" as const })),
  ]);
  return [...new Map(files.map((file) => [`${file.role} ${file.sha256}`, file])).values()];
}

export function hasFile(parts: readonly Files[], wanted: string | undefined): boolean {
  return parts.flatMap(eventFilesOf).some(({ sha256 }) => sha256 === wanted);
}

/** Equal for two imports that read the same files in the same way. */
export function readingOf({ choices, tables = [], ...files }: LogFile): string {
  const given = Object.entries(choices).filter(([, value]) => value !== undefined);
  const joins = tables.map(({ sha256, key, sheet }) => [sha256, key, sheet]);
  return JSON.stringify([eventFilesOf(files).map(({ sha256 }) => sha256), joins, given.sort()]);
}
