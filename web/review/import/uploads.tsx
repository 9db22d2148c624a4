import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import type { Upload } from "../../../src/review/import/import-schemas.ts";
import { call, Refused, withQuery } from "../../common/api.ts";
import { Notice } from "../../common/parts.tsx";
import { useSession } from "../session.ts";

export const CHARSETS = ["utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16le", "shift_jis", "gbk"];

export function gigabytes(bytes: number): string {
  return `${bytes / 2 ** 30} GB`;
}

type Uploader = UseMutationResult<unknown, Error, File>;

export function useUpload(onStored: (upload: Upload) => unknown): Uploader {
  const { mostUploadBytes } = useSession().state;
  return useMutation({
    mutationFn: async (file: File) => {
      if (file.size > mostUploadBytes)
        throw new Error(
          `${file.name} is over the limit of ${gigabytes(mostUploadBytes)}. Gzip it, or name it when you start offpath.`,
        );
      return onStored(await call(withQuery("/api/uploads", { name: file.name }), file));
    },
  });
}

export function Uploading({ upload }: { upload: Uploader }): ReactElement {
  return upload.isPending ? <Doing>{`Uploading ${upload.variables.name}`}</Doing> : <Failure error={upload.error} />;
}

/** What the server makes of the user's input. A refusal is final, since only other input can mend it. */
export function useReading<Result>(path: string, body: object): UseQueryResult<Result> {
  return useQuery({
    queryKey: [path, body],
    queryFn: ({ signal }) => call<Result>(path, body, { signal }),
    retry: (_, error) => !(error instanceof Refused),
  });
}

export function Failure({ error }: { error: Error | null }): ReactNode {
  return error && <Notice kind="error">{error.message}</Notice>;
}

interface ChoiceProps {
  readonly label: string;
  readonly options: readonly string[];
  readonly value?: string;
  /** What holds while nothing is chosen. */
  readonly found?: string;
  readonly onChange: (value: string | undefined) => unknown;
}

export function Choice({ label, options, value, found, onChange }: ChoiceProps): ReactElement {
  return (
    <label>
      <span className="faint">{label}</span>
      <select value={value ?? ""} onChange={({ target }) => onChange(target.value || undefined)}>
        <option value="">{found && !value ? found : "automatic"}</option>
        {[...new Set(value ? [...options, value] : options)].map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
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
