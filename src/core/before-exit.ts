import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/**
 * Node can hang for ever at its exit, when a compiler thread waits for a garbage collection that the main thread no
 * longer runs (nodejs/node#54918). One last collection frees that thread, and leaves it room to finish.
 */
export function collectBeforeExit(): void {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}
