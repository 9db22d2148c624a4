import { Fragment, type ReactElement } from "react";
import { linkTo } from "./route.ts";

export function CaseLinks({ ids = [], page = "case" }: { ids?: readonly string[]; page?: string }): ReactElement {
  return (
    <>
      {ids.map((id, at) => (
        <Fragment key={id}>
          {at > 0 ? ", " : " "}
          <a href={linkTo(page, { id })}>{id}</a>
        </Fragment>
      ))}
    </>
  );
}

/** A text about other cases, and links to them. An id such as 100 may also be an amount, so the text itself is left alone. */
export function LinkedText({ text, ids = [] }: { text: string; ids?: readonly string[] }): ReactElement {
  return (
    <>
      {text}
      {ids.length > 0 && (
        <span className="faint">
          {" "}
          · open <CaseLinks ids={ids} />
        </span>
      )}
    </>
  );
}
