/** Writes instants as "2024-03-14 15:04" in one zone, and a missing one as nothing. */
export function clockIn(timeZone: string, withSeconds = false): (instant: number | null | undefined) => string {
  // Swedish happens to write dates the ISO way.
  const format = new Intl.DateTimeFormat("sv", {
    timeZone,
    dateStyle: "short",
    timeStyle: withSeconds ? "medium" : "short",
  });
  return (instant) => (typeof instant === "number" ? format.format(instant) : "");
}

/** Never 0 or 1, since no score is certain. */
export function scoreText(score: number): string {
  return Math.min(0.999, Math.max(0.001, score)).toFixed(3);
}

export function signed(contribution: number): string {
  return `${contribution < 0 ? "-" : "+"}${Math.abs(contribution).toFixed(2)}`;
}
