import type { ReactElement } from "react";
import { Empty } from "../common/parts.tsx";

interface NameProps {
  readonly name: string;
  readonly usual?: string;
  readonly onName: (name: string) => void;
}

export function NameField({ name, usual, onName }: NameProps): ReactElement {
  return (
    <label className="faint">
      Reviewer{" "}
      <input
        className="name"
        defaultValue={name}
        placeholder={usual}
        maxLength={100}
        onBlur={({ target }) => onName(target.value.trim())}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      />
    </label>
  );
}

/** On another machine, the server's login says nothing about who is at the keyboard. */
export function AskForName({ onName }: Pick<NameProps, "onName">): ReactElement {
  return (
    <Empty title="Who is reviewing?">
      <p>The history records this name with each of your answers.</p>
      <form className="row" action={(form) => onName(String(form.get("name")).trim())}>
        <input name="name" required maxLength={100} aria-label="Your name" placeholder="Your name" />
        <button type="submit" className="primary">
          Go on
        </button>
      </form>
    </Empty>
  );
}
