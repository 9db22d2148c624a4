import { type Fields, type Message, message, type Wording, worded } from "./messages.ts";

/** A fault in what the user supplied. Its message names the place, the value and the remedy, in the library's terms. */
export class InputError extends Error implements Message {
  override name = "InputError";
  readonly code: string;
  readonly fields: Fields;
  readonly wording: Wording;

  constructor(code: string, wording: string | Wording, fields?: Fields) {
    const told = message(code, wording, fields);
    super(worded(told));
    ({ code: this.code, fields: this.fields, wording: this.wording } = told);
  }
}

/** What was asked for is not there. */
export class NotFound extends InputError {}

/** A store could not write, and is as it was before. */
export class NotSaved extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "no such file or folder. Check the path.",
  ENOTDIR: "a part of this path is not a folder. Check the path.",
  EEXIST: "a file is in the way of this folder. Choose another path.",
  EISDIR: "this is a folder. Name a file.",
  EACCES: "permission denied. Check the access rights.",
  EPERM: "permission denied. Check the access rights.",
  EROFS: "the disk is read-only. Choose another place.",
  ENOSPC: "the disk is full. Free some space and try again.",
  EDQUOT: "the disk quota is used up. Free some space and try again.",
  EFBIG: "the file would be larger than this disk or account allows.",
  ENAMETOOLONG: "the name is too long. Check the path.",
  Z_BUF_ERROR: "the gzip data ends too early. Download or export the file again.",
  Z_DATA_ERROR: "the gzip data is damaged. Download or export the file again.",
};

/** Rewords a failure of the system to read or write `path`; any other error passes through. */
export function fileError(path: string, error: unknown): unknown {
  const cause = (error as NodeJS.ErrnoException | undefined)?.code ?? "";
  const fault = FILE_FAULTS[cause];
  return fault ? new InputError("file-fault", `${path}: ${fault}`, { path, cause }) : error;
}
