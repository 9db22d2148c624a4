import { InputError } from "../core/errors.ts";
import { type Fields, said, type Wording } from "../core/messages.ts";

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
