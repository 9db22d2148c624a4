import type { MouseEvent, ReactElement, ReactNode } from "react";
import type { Answer } from "./use-answer.ts";

const NOTICE_WORDS = { error: "Problem", warning: "Note", done: "Done" };

export function Notice({ kind, children }: { kind: keyof typeof NOTICE_WORDS; children: ReactNode }): ReactElement {
  return (
    <p className={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      <b>{NOTICE_WORDS[kind]}</b> <span>{children}</span>
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactElement {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** What a page shows until its first answer has come. */
export function Waiting({
  answer,
  children,
}: {
  answer: Pick<Answer<unknown>, "error">;
  children: ReactNode;
}): ReactElement {
  if (answer.error)
    return (
      <Empty title="This cannot be shown">
        <p role="alert">{answer.error}</p>
      </Empty>
    );
  return (
    <p className="empty waiting" role="status">
      <span className="spinner" /> {children}
    </p>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <span className="faint">{aside}</span>
      </header>
      {children}
    </section>
  );
}

export function Figure({ value, children }: { value: ReactNode; children: ReactNode }): ReactElement {
  return (
    <div className="figure">
      <strong>{value}</strong>
      <span className="faint">{children}</span>
    </div>
  );
}

const GLYPHS = { deviant: "▲", normal: "●", postponed: "‖", disputed: "≠", alarm: "▲" };

/** Each state has a shape and a word as well as a colour. */
export function Badge({ kind }: { kind: keyof typeof GLYPHS }): ReactElement {
  return (
    <span className={`badge ${kind}`}>
      <span aria-hidden>{GLYPHS[kind]}</span> {kind}
    </span>
  );
}

export function Bar({ share, kind = "" }: { share: number; kind?: string }): ReactElement {
  return (
    <span className={`bar ${kind}`} aria-hidden>
      <span style={{ width: `${100 * Math.min(1, share)}%` }} />
    </span>
  );
}

interface SwitchProps<Value> {
  readonly label: string;
  readonly options: readonly (readonly [value: Value, text: ReactNode])[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export function Switch<Value extends string>({ label, options, value, onChange }: SwitchProps<Value>): ReactElement {
  return (
    <fieldset className="switch" aria-label={label}>
      {options.map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** The scrolling part of a page. It takes the focus, so that the arrow and page keys work at once. */
export function Page({ children }: { children: ReactNode }): ReactElement {
  return (
    <main tabIndex={-1} ref={focusUnlessTyping}>
      {children}
    </main>
  );
}

function focusUnlessTyping(element: HTMLElement | null): void {
  if (!document.activeElement?.matches("input, textarea")) element?.focus();
}

/** A click handler that leaves out the second click of a double click, which may land on what the first brought up. */
export function oneClick(handle: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) handle();
  };
}

/** A ref for the current row of a table. */
export function keepInView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
