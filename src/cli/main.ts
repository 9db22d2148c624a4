#!/usr/bin/env node
import { collectBeforeExit } from "../core/before-exit.ts";
import { fileError, InputError } from "../core/errors.ts";
import { worded } from "../core/messages.ts";
import { program } from "./program.ts";
import { refusingRepeats } from "./repeated-options.ts";
import { say } from "./terminal.ts";
import { FLAG_TERMS } from "./terms.ts";

// A failed write also rejects the promise of whoever wrote, which is where it is handled.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

try {
  await refusingRepeats(program()).parseAsync();
} catch (thrown) {
  // A reader such as `head` has closed the pipe, and has all that it wanted.
  if ((thrown as NodeJS.ErrnoException).code !== "EPIPE") {
    const error = fileError("standard output", thrown) as Error;
    if (error instanceof InputError) say(`Error: ${worded(error, FLAG_TERMS)}`);
    else if (process.env.OFFPATH_DEBUG) throw error;
    else say(`Unexpected error: ${error.message}\nRun again with OFFPATH_DEBUG=1 for details, and please report it.`);
    process.exitCode = 1;
  }
}
collectBeforeExit();
