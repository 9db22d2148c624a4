import { vi } from "vitest";
import { program } from "../../src/cli/program.ts";
import { scratch } from "./files.ts";

/**
 * Runs a command in this process and in the scratch folder, and returns what it printed. It throws if the command fails.
 * A new process spends seconds on compiling before it trains, so `offpath` is for exit codes, pipes and the build.
 */
export async function offpathHere(...args) {
  const printed = { stdout: "", stderr: "" };
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((chunk, done) => {
      printed[name] += Buffer.from(chunk);
      done?.();
      return true;
    }),
  );
  const before = process.cwd();
  process.chdir(scratch);
  try {
    await program().parseAsync(args.map(String), { from: "user" });
    return printed;
  } finally {
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
