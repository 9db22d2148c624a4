import type { ReactElement } from "react";
import type { Next, PickKind } from "../../../src/review/schemas.ts";

const KIND_WORDS: Record<PickKind, string> = { known: "like the known deviants", new: "odd in a new way" };

/** Why the queue brought up a case. */
export function WhyPicked({ why = "", source, kind, dossier }: Next): ReactElement | null {
  if (kind) {
    const name = KIND_WORDS[kind];
    const detail = why.startsWith(name) ? why.slice(name.length).replace(/^[,:] /, "") : why;
    return (
      <p className="picked">
        <span className={`badge ${kind}`}>{name}</span> <span className="faint">{detail}</span>
      </p>
    );
  }
  if (source === "random" || source === "alarm" || source === "referral") return <span className="badge">{why}</span>;
  // With a model from labels, the score and the reasons already say why any other pick is here.
  return dossier?.model && !dossier.view.assessment?.unusualOnly ? null : <span className="faint">{why}</span>;
}
