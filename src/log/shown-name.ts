import { bareName, type EventLog } from "./log.ts";

/** A case attribute is shown without its prefix, unless another column would then have the same name. */
export function shownName({ attributes }: EventLog, column: string): string {
  const bare = bareName(column);
  return attributes.some(({ name }) => name !== column && bareName(name) === bare) ? column : bare;
}
