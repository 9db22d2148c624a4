import { localClock } from "../log/time-zone.ts";

/** Writes instants as "2024-03-14 15:04" in one zone, and a missing one as nothing. */
export function clockIn(timeZone: string, withSeconds = false): (instant: number | null | undefined) => string {
  const clock = localClock(timeZone);
  return (instant) =>
    typeof instant === "number"
      ? new Date(clock.toWall(instant))
          .toISOString()
          .slice(0, withSeconds ? 19 : 16)
          .replace("T", " ")
      : "";
}

/** Never 0 or 1, since no score is certain. */
export function scoreText(score: number): string {
  return Math.min(0.999, Math.max(0.001, score)).toFixed(3);
}

export function signed(contribution: number): string {
  return `${contribution < 0 ? "-" : "+"}${Math.abs(contribution).toFixed(2)}`;
}
