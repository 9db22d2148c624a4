import { type ReactElement, type ReactNode, useState } from "react";
import { messageOf } from "../../src/core/errors.ts";
import type { Upload } from "../../src/review/import-schemas.ts";
import { call, withQuery } from "../common/api.ts";

export function gigabytes(bytes: number): string {
  return `${bytes / 2 ** 30} GB`;
}

export async function upload(file: File, mostBytes: number): Promise<Upload> {
  if (file.size > mostBytes)
    throw new Error(
      `${file.name} is over the limit of ${gigabytes(mostBytes)}. Gzip it, or name it when you start offpath.`,
    );
  return call(withQuery("/api/uploads", { name: file.name }), file);
}

/** The server words its remedies as options of the command, which here are fields. */
export function inFieldTerms(message: string): string {
  return message.replace(
    /--([a-z])([a-z-]+)/g,
    (_, first, rest) => `“${first.toUpperCase()}${rest.replaceAll("-", " ")}”`,
  );
}

/** Runs one piece of work at a time, and keeps what it is doing and how it failed. */
export function useWork(): {
  doing?: string;
  failure?: string;
  run: (doing: string, work: () => Promise<unknown>) => void;
} {
  const [state, setState] = useState<{ doing?: string; failure?: string }>({});
  const run = (doing: string, work: () => Promise<unknown>): void => {
    if (state.doing) return;
    setState({ doing });
    work().then(
      () => setState({}),
      (error) => setState({ failure: inFieldTerms(messageOf(error)) }),
    );
  };
  return { ...state, run };
}

export function Doing({ children }: { children?: string }): ReactNode {
  return (
    children && (
      <span className="faint" role="status">
        <span className="spinner" /> {children}
      </span>
    )
  );
}

/** A file input that fills its box, so the browser itself takes clicks, keys and drops. */
export function DropZone({
  label,
  onFile,
  children,
}: {
  label: string;
  onFile: (file: File) => void;
  children: ReactNode;
}): ReactElement {
  const [over, setOver] = useState(false);
  return (
    <label className={`drop ${over ? "over" : ""}`}>
      <input
        type="file"
        aria-label={label}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onChange={({ target }) => {
          setOver(false);
          if (target.files?.[0]) onFile(target.files[0]);
          target.value = "";
        }}
      />
      {children}
    </label>
  );
}
