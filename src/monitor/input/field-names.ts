import { contextColumns } from "../../context/settings.ts";
import { folded } from "../../core/words.ts";
import type { EventCoding } from "../../features/rows/event-coding.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { bareName, findName } from "../../log/log.ts";
import { contextSettingsOf, type Model } from "../../model/model.ts";

export const Role = { case: 0, activity: 1, time: 2, start: 3, lifecycle: 4, resource: 5, id: 6 } as const;

/** What a field of an event is. */
export interface Field {
  /** Of several fields that could play a role, the best `fit` does. A fit of 0 is none. */
  readonly role: number;
  readonly fit: number;
  /** The place among the plan's attributes, or -1. */
  readonly place: number;
  /** The place among the columns that hold a part of the case id or of a time, or -1. */
  readonly part: number;
}

const MOST_REMEMBERED = 10_000;
const NAMED = ["case", "activity", "time", "start", "lifecycle", "resource"] as const;

/** Matches the fields of events to a model's columns: by their names in training, by the plain names, or by the usual ones. */
export class FieldNames {
  readonly #model: Model;
  readonly #coding: EventCoding;
  readonly #partColumns: readonly string[];
  readonly #fields = new Map<string, Field>();
  readonly #placesSeen = new Set<number>();

  constructor(model: Model, coding: EventCoding, partColumns: readonly string[]) {
    this.#partColumns = partColumns;
    this.#coding = coding;
    this.#model = model;
  }

  fieldOf(key: string): Field {
    return this.#fields.get(key) ?? this.#learn(key);
  }

  /** The attributes that the model reads, and no event has had. */
  missing(): string[] {
    const read = this.#model.plan.attributes.flatMap(({ name }, place) => (this.#placesSeen.has(place) ? [] : name));
    const fields = [...this.#fields.keys()];
    const compared = contextColumns(contextSettingsOf(this.#model)).filter(
      (name) => findName(fields, bareName(name)) < 0,
    );
    return [...new Set([...read, ...compared])];
  }

  #learn(key: string): Field {
    const { layout, plan } = this.#model;
    const namedPlace = this.#coding.placeOf(key);
    const fits = NAMED.map((role): number => {
      const column = layout[`${role}Column`];
      if (key === column) return 5;
      // A column that had no role in training has none now, unless it bears the role's plain name.
      if (column === undefined) return role === "time" && key === role ? 4 : 0;
      if (key === role) return 4;
      if (namedPlace >= 0 && plan.attributes[namedPlace].name !== column) return 0;
      return folded(key) === folded(column) ? 3 : folded(key) === role ? 2 : columnsNamedFor(role, [key]).length;
    });
    fits[Role.id] = Math.max(...fits) > 1 || namedPlace >= 0 ? 0 : 1 + ["id", "eventid"].indexOf(folded(key));
    const fit = Math.max(...fits);
    const role = fits.indexOf(fit);
    const place = this.#coding.placeOf(key, fit > 0 && role === Role.resource);
    const field = { role, fit, place, part: findName(this.#partColumns, key) };
    if (this.#fields.size < MOST_REMEMBERED && key.length < 1000) this.#fields.set(key, field);
    this.#placesSeen.add(place);
    return field;
  }
}
