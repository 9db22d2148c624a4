import type { Random } from "../core/random.ts";
import { DAY } from "../log/time-units.ts";
import { type Category, SECOND_APPROVAL_FROM } from "./company.ts";
import { type Order, Purchase, type Scheme } from "./purchase.ts";

/** The share of the purchases that start each kind of series. Rent and deliveries are the schemes' harmless look-alikes. */
const STARTING = { enteredTwice: 0.003, split: 0.002, rent: 0.0012, deliveries: 0.0008 };
const RENT: Category = { name: "Rent", typicalAmount: 3000, deliveryDays: 2, isService: true };
const PAYMENTS_OF_RENT = 12;
const DELIVERIES = 6;

interface Due {
  readonly time: number;
  readonly order: Order;
  readonly scheme?: Scheme;
}

/** Purchases that follow from earlier ones. Each takes the place of an ordinary purchase when its time comes. */
export class Series {
  readonly #random: Random;
  /** The earliest last. */
  readonly #due: Due[] = [];

  constructor(random: Random) {
    this.#random = random;
  }

  inPlaceOf(drawn: Purchase, start: number): Purchase {
    if (drawn.scheme) return drawn;
    const due = (this.#due.at(-1)?.time ?? Infinity) <= start ? this.#due.pop() : undefined;
    if (due) return new Purchase(this.#random, due.time, due.scheme, due.order);
    const order = this.#firstOfSeries(drawn.order, drawn.events[0].time);
    return order ? new Purchase(this.#random, start, undefined, order) : drawn;
  }

  /** Now and then starts a series, and gives its first order if that is not the one that was drawn. */
  #firstOfSeries(drawn: Order, time: number): Order | undefined {
    const random = this.#random;
    const justUnder = (): Order => ({ ...drawn, amount: SECOND_APPROVAL_FROM * (0.82 + 0.175 * random.uniform()) });
    if (random.chance(STARTING.enteredTwice)) {
      this.#plan(time + (3 + 25 * random.uniform()) * DAY, drawn, "order entered twice");
      return undefined;
    }
    if (random.chance(STARTING.split)) {
      // The first part is within the limit by itself. The fraud is each part that takes the total over it.
      for (let part = 1 + random.below(2); part > 0; part--)
        this.#plan(time + (part + random.uniform()) * DAY, justUnder(), "split order");
      return justUnder();
    }
    if (random.chance(STARTING.rent)) {
      const setting = { ...drawn.setting, category: RENT, vendor: `V7${String(random.below(40)).padStart(2, "0")}` };
      const rent = { ...drawn, setting, amount: Math.round(RENT.typicalAmount * Math.exp(0.5 * random.normal())) };
      for (let month = 1; month < PAYMENTS_OF_RENT; month++) this.#plan(time + month * 30.4 * DAY, rent);
      return rent;
    }
    if (!random.chance(STARTING.deliveries)) return undefined;
    for (let turn = 1; turn < DELIVERIES; turn++) this.#plan(time + turn * 14 * DAY, justUnder());
    return justUnder();
  }

  #plan(time: number, order: Order, scheme?: Scheme): void {
    const place = this.#due.findLastIndex((due) => due.time > time) + 1;
    this.#due.splice(place, 0, { time, order, scheme });
  }
}
