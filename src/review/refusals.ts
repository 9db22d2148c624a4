import { InputError, NotFound } from "../core/errors.ts";
import { quoted } from "../core/words.ts";

// The refusals that answers and imports share.
export function noLog(): NotFound {
  return new NotFound("no-log", "There is no log yet. Load one first.");
}

export function keyReused(key = ""): InputError {
  return new InputError("key-reused", `The key ${quoted(key)} was used for another request. Use a new one.`, { key });
}
