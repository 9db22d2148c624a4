import { once } from "../../core/once.ts";
import type { LogEvent, LogObject } from "./object-log.ts";

/** What is known of a case's objects of one type. */
interface Linked {
  readonly all: Set<LogObject>;
  /** Those that come from relations between objects, and so belong to every event of the case. */
  readonly lasting: LogObject[];
}

/**
 * Which objects belong to which case so far, as the events are taken in time order.
 *
 * A relation between two objects has no time. Where their types meet in events, only those tell when it arose.
 * Otherwise it counts once both objects have had an event, and from the start for a type that has no events at all.
 */
export class CaseLinks {
  /** The types that are ever linked to a case, in alphabetical order. */
  readonly types: readonly string[];
  readonly #caseType: string;
  readonly #typesWithEvents = new Set<string>();
  readonly #typesInCaseEvents = new Set<string>();
  readonly #appeared = new Set<LogObject>();
  readonly #linked = new Map<LogObject, Map<string, Linked>>();
  readonly #caseCounts = new Map<LogObject, number>();

  constructor(caseType: string, events: readonly LogEvent[], objects: Iterable<LogObject>) {
    this.#caseType = caseType;
    for (const event of events) {
      const hasCase = event.objects.some(({ type }) => type === caseType);
      for (const { type } of event.objects) {
        this.#typesWithEvents.add(type);
        if (hasCase && type !== caseType) this.#typesInCaseEvents.add(type);
      }
    }
    const types = new Set(this.#typesInCaseEvents);
    for (const object of objects) if (object.type === caseType) for (const { type } of object.related) types.add(type);
    this.types = [...types].filter((type) => type && type !== caseType).sort();
  }

  /** Takes the distinct objects of the next event. */
  take(objects: readonly LogObject[]): void {
    for (const object of objects) {
      if (this.#appeared.has(object)) continue;
      this.#appeared.add(object);
      for (const other of object.related) {
        if (this.#typesWithEvents.has(other.type) && !this.#appeared.has(other)) continue;
        const [one, two] = object.type === this.#caseType ? [object, other] : [other, object];
        if (one.type === this.#caseType && !this.#typesInCaseEvents.has(two.type))
          this.#link(one, two)?.lasting.push(two);
      }
    }
    const others = objects.filter(({ type }) => type !== this.#caseType);
    for (const object of objects)
      if (object.type === this.#caseType) for (const other of others) this.#link(object, other);
  }

  of(caseObject: LogObject, type: string): Linked | undefined {
    return this.#linked.get(caseObject)?.get(type);
  }

  casesOf(object: LogObject): number {
    return this.#caseCounts.get(object) ?? 0;
  }

  /** Returns nothing if the link is not new. */
  #link(caseObject: LogObject, other: LogObject): Linked | undefined {
    const byType = once(this.#linked, caseObject, () => new Map<string, Linked>());
    const linked = once(byType, other.type, () => ({ all: new Set<LogObject>(), lasting: [] }));
    if (linked.all.has(other)) return undefined;
    linked.all.add(other);
    this.#caseCounts.set(other, this.casesOf(other) + 1);
    return linked;
  }
}
