import type { ReactElement } from "react";
import { linkTo } from "./route.ts";

export function CaseLinks({ ids = [], page = "case" }: { ids?: readonly string[]; page?: string }): ReactElement {
  return (
    <>
      {ids.map((id) => (
        <span key={id}>
          {" "}
          <a href={linkTo(page, { id })}>{id}</a>
        </span>
      ))}
    </>
  );
}
