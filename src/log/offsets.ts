import { MINUTE } from "./time-units.ts";

// An offset is how many milliseconds a clock is ahead of UTC.

/** An offset as "+09:00". */
export function offsetText(offset: number): string {
  const minutes = Math.round(Math.abs(offset) / MINUTE);
  const [hh, mm] = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0"));
  return `${offset < 0 ? "-" : "+"}${hh}:${mm}`;
}

/** An instant in ISO 8601 on the clock that has `offset`; null if it is NaN. */
export function isoText(instant: number, offset: number): string | null {
  // The format has no room for the seconds that some zones were off by, a century ago.
  const written = Math.round(offset / MINUTE) * MINUTE;
  const text: string | null = new Date(instant + written).toJSON();
  return text && written ? text.replace("Z", offsetText(written)) : text;
}

/** A `Date` that keeps the offset it was written with, in JSON too. */
export class OffsetDate extends Date {
  readonly offset: number;

  constructor(instant: number, offset: number) {
    super(instant);
    this.offset = offset;
  }

  override toJSON(): string {
    return isoText(this.getTime(), this.offset) as string;
  }
}

export function dateAt(instant: number, offset: number): Date {
  return offset ? new OffsetDate(instant, offset) : new Date(instant);
}
