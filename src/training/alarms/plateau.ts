/** The first and last place around `best` whose merits are all within `tolerance` of its own. */
export function plateauAround(merits: ArrayLike<number>, best: number, tolerance: number): [from: number, to: number] {
  let [from, to] = [best, best];
  while (merits[from - 1] >= merits[best] - tolerance) from--;
  while (merits[to + 1] >= merits[best] - tolerance) to++;
  return [from, to];
}
