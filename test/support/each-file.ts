// Runs before each test file. A worker keeps its modules from one file to the next, so what a file leaves is cleared here.
import { isDeepStrictEqual } from "node:util";
import { afterAll, expect, vi } from "vitest";
import { renewScratch } from "./files.ts";
import { stopChildren } from "./servers.ts";

// Vitest takes longer to compare a network's weights one by one than it took to train them.
expect.addEqualityTesters([(a, b) => (a instanceof Float32Array ? isDeepStrictEqual(a, b) : undefined)]);

afterAll(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await stopChildren();
  renewScratch();
});
