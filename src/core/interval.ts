/** Wilson's 95% interval for the share of `trials` that are `hits`. */
export function shareInterval(hits: number, trials: number): { share: number; low: number; high: number } {
  const [share, spread] = [hits / trials, 1.96 ** 2 / trials];
  const reach = Math.sqrt(spread * share * (1 - share) + spread ** 2 / 4);
  const [low, high] = [-reach, reach].map((off) => Math.min(1, Math.max(0, (share + spread / 2 + off) / (1 + spread))));
  return { share, low, high };
}
