import { bareName } from "./log.ts";

/** A log, or the plan of a model. */
export interface WithColumns {
  readonly attributes: readonly { readonly name: string }[];
}

/** A case attribute is shown without its prefix, unless another column would then have the same name. */
export function shownName({ attributes }: WithColumns, column: string): string {
  const bare = bareName(column);
  return attributes.some(({ name }) => name !== column && bareName(name) === bare) ? column : bare;
}
