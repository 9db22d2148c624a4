import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useId, useState } from "react";
import { counted } from "../../../src/core/words.ts";
import type { Upload } from "../../../src/review/import/import-schemas.ts";
import { call, Refused, withQuery } from "../../common/api.ts";
import { Notice } from "../../common/parts.tsx";
import { useSession } from "../session.ts";

export const CHARSETS = ["utf-8", "windows-1252", "windows-1250", "windows-1251", "utf-16le", "shift_jis", "gbk"];

export function gigabytes(bytes: number): string {
  return `${bytes / 2 ** 30} GB`;
}

type Uploader = UseMutationResult<unknown, Error, File[]>;

export function useUpload(onStored: (uploads: Upload[]) => unknown): Uploader {
  const { mostUploadBytes } = useSession().state;
  return useMutation({
    mutationFn: async (files: File[]) => {
      const large = files.find(({ size }) => size > mostUploadBytes);
      if (large)
        throw new Error(
          `${large.name} is over the limit of ${gigabytes(mostUploadBytes)}. Gzip it, or name it when you start offpath.`,
        );
      const uploads: Upload[] = [];
      for (const file of files) uploads.push(await call(withQuery("/api/uploads", { name: file.name }), file));
      return onStored(uploads);
    },
  });
}

export function Uploading({ upload: { isPending, variables, error } }: { upload: Uploader }): ReactElement {
  if (!isPending) return <Failure error={error} />;
  return <Doing>{`Uploading ${variables.length > 1 ? counted(variables.length, "file") : variables[0].name}`}</Doing>;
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

/** The columns, and the chosen ones with each further one, so that a key of several is built up choice by choice. */
export function withCombinations(columns: readonly string[], chosen?: string): string[] {
  const others = chosen ? columns.filter((column) => !chosen.split("+").includes(column)) : [];
  return [...columns, ...others.map((column) => `${chosen}+${column}`)];
}

/** Text that counts once the user leaves the field or presses Enter. `options` are suggestions. */
export function Typed({ label, options, value, found, onChange }: ChoiceProps): ReactElement {
  const list = useId();
  return (
    <label>
      <span className="faint">{label}</span>
      <input
        key={value}
        list={list}
        defaultValue={value}
        placeholder={found}
        onBlur={({ target }) => onChange(target.value.trim() || undefined)}
        onChange={({ target }) => options.includes(target.value) && onChange(target.value)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
      <datalist id={list}>
        {options.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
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

interface DropZoneProps {
  readonly label: string;
  readonly multiple?: boolean;
  readonly onFiles: (files: File[]) => void;
  readonly children: ReactNode;
}

/** A file input that fills its box, so the browser itself takes clicks, keys and drops. */
export function DropZone({ label, multiple, onFiles, children }: DropZoneProps): ReactElement {
  const [over, setOver] = useState(false);
  return (
    <label className={`drop ${over ? "over" : ""}`}>
      <input
        type="file"
        multiple={multiple}
        aria-label={label}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onChange={({ target }) => {
          setOver(false);
          if (target.files?.length) onFiles([...target.files]);
          target.value = "";
        }}
      />
      {children}
    </label>
  );
}
