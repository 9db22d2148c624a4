import { InputError, messageOf } from "../core/errors.ts";
import { type Message, message } from "../core/messages.ts";

/** What any error says, as plain data. */
export function toMessage(error: unknown): Message {
  if (error instanceof InputError) return message(error.code, error.wording, error.fields);
  return message("unexpected", messageOf(error));
}

/** A copy of an error for another thread or process has no class and no fields, so an `InputError` goes as plain data. */
export function sendable(error: unknown): unknown {
  return error instanceof InputError ? { inputError: toMessage(error) } : error;
}

/** Wraps the function that a thread runs, so that `restoreInputError` can tell its errors apart. */
export function sendingErrors<Job, Result>(run: (job: Job) => Result | Promise<Result>): (job: Job) => Promise<Result> {
  return async (job) => {
    try {
      return await run(job);
    } catch (error) {
      throw sendable(error);
    }
  };
}

/** Throws what was sent, as the error that it was. */
export function restoreInputError(sent: unknown): never {
  const told = (sent as { inputError?: Message } | undefined)?.inputError;
  throw told ? new InputError(told.code, told.wording, told.fields) : sent;
}
