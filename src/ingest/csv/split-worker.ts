// The thread that shared-parts.ts starts. It splits the next free part of a file, again and again.
import { parentPort, workerData } from "node:worker_threads";
import { COUNTER, guessedPart, type PartedFile } from "./file-parts.ts";

const { file, counters }: { file: PartedFile; counters: Int32Array } = workerData;

for (;;) {
  const index = Atomics.add(counters, COUNTER.next, 1);
  if (index * file.partBytes >= file.size) break;
  for (let limit = 0; index >= limit; limit = Atomics.load(counters, COUNTER.limit))
    Atomics.wait(counters, COUNTER.limit, limit);
  const part = guessedPart(file, index);
  const { cells, times, cellEnds, lineEnds, textEnds } = part.split;
  const buffers = [cells, times, cellEnds, lineEnds, textEnds].map(({ buffer }) => buffer as ArrayBuffer);
  parentPort?.postMessage([index, part], buffers);
}
