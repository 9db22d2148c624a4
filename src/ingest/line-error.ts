import { InputError } from "../core/errors.ts";
import { type Fields, said, type Wording } from "../core/messages.ts";
import { LIMITS } from "./limits.ts";

/** A fault on one line of a file. */
export function lineError(
  code: string,
  file: string,
  line: number,
  problem: string | Wording,
  fields?: Fields,
): InputError {
  return new InputError(code, said`${file}, line ${line}: ${problem}`, { file, line, ...fields });
}

export function rowTooLong(file: string, line: number): InputError {
  const problem = "this row runs on for over 4 million characters. Look for an open quote.";
  return lineError("row-too-long", file, line, problem, { limit: LIMITS.rowLength });
}
