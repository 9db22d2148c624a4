import type { PickKind } from "./schemas.ts";

/**
 * The pick to serve next. Each answer brings a new batch, so always serving the first of it would starve the kind that
 * ranks second. Instead, a kind that has one in n of the batch gets every nth turn.
 * `served` holds the kinds of the earlier picks, the latest last.
 */
export function nextPick<Picked extends { readonly kind?: PickKind }>(
  batch: readonly Picked[],
  isFree: (pick: Picked) => boolean,
  served: readonly PickKind[],
): Picked | undefined {
  const free = batch.filter(isFree);
  const [known, fresh] = (["known", "new"] as const).map((kind) => batch.filter((pick) => pick.kind === kind));
  if (!known.length || !fresh.length || !served.length) return free[0];
  const rarer = known.length < fresh.length ? "known" : "new";
  const [fewer, more] = rarer === "known" ? [known, fresh] : [fresh, known];
  const every = Math.round((known.length + fresh.length) / fewer.length);
  const waited = served.length - 1 - served.lastIndexOf(rarer);
  return (waited >= every - 1 ? fewer : more).find(isFree) ?? free[0];
}
