/** Up to so many entries, a scan is quicker than an index, and allocates nothing. */
export const FEW_ENTRIES = 48;

/** Who has done which activity in one case, each pair once. */
export class PersonActivities {
  readonly people: number[] = [];
  readonly activities: number[] = [];
  count = 0;
  /** For each entry, the same person's one before, or -1. */
  readonly before: number[] = [];
  readonly #latest = new Map<number, number>();

  /** The place of a person's latest entry, or -1. `before` leads to the others. */
  latestOf(person: number): number {
    if (this.count > FEW_ENTRIES) return this.#latest.get(person) ?? -1;
    let at = this.count - 1;
    while (at >= 0 && this.people[at] !== person) at--;
    return at;
  }

  /** Whether the person whose latest entry that is has done an activity. */
  includes(latest: number, activity: number): boolean {
    for (let entry = latest; entry >= 0; entry = this.before[entry])
      if (this.activities[entry] === activity) return true;
    return false;
  }

  add(person: number, activity: number, latest: number = this.latestOf(person)): void {
    this.before[this.count] = latest;
    this.people[this.count] = person;
    this.activities[this.count++] = activity;
    if (this.count <= FEW_ENTRIES) return;
    for (let at = this.#latest.size ? this.count - 1 : 0; at < this.count; at++) this.#latest.set(this.people[at], at);
  }

  clear(): void {
    if (this.count > FEW_ENTRIES) this.#latest.clear();
    this.count = 0;
  }
}
