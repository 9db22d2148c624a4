import type { Random } from "../core/random.ts";

/** Managers may approve their own requests up to this amount. */
export const SELF_APPROVAL_LIMIT = 1000;
export const SECOND_APPROVAL_FROM = 10_000;

export type Terms = "net 30" | "net 60" | "prepayment" | "instalments";

export interface Category {
  readonly name: string;
  readonly typicalAmount: number;
  readonly deliveryDays: number;
  /** Services are signed off by the requester, not by the warehouse. */
  readonly isService: boolean;
}

const DEPARTMENTS = ["Operations", "IT", "Facilities", "Sales", "Research", "Marketing", "Legal"];
const CATEGORIES: readonly Category[] = [
  { name: "Office supplies", typicalAmount: 260, deliveryDays: 3, isService: false },
  { name: "Spare parts", typicalAmount: 1100, deliveryDays: 7, isService: false },
  { name: "Raw materials", typicalAmount: 4200, deliveryDays: 12, isService: false },
  { name: "Hardware", typicalAmount: 2400, deliveryDays: 9, isService: false },
  { name: "Maintenance", typicalAmount: 1500, deliveryDays: 10, isService: true },
  { name: "Consulting", typicalAmount: 7500, deliveryDays: 24, isService: true },
];

/** A place below `count` with the first ones favoured, since a few vendors and people do most of the work. */
function favoured(random: Random, count: number): number {
  return Math.floor(count * random.uniform() ** 1.8);
}

function member(random: Random, team: string, size: number): string {
  return `${team}-${String(1 + favoured(random, size)).padStart(2, "0")}`;
}

/** Draws who and what one purchase involves. */
export function drawSetting(random: Random) {
  const department = DEPARTMENTS[favoured(random, DEPARTMENTS.length)];
  const categoryAt = favoured(random, CATEGORIES.length);
  const team = department.toLowerCase();
  const roll = random.uniform();
  const terms: Terms = roll < 0.06 ? "prepayment" : roll < 0.11 ? "instalments" : roll < 0.35 ? "net 60" : "net 30";
  return {
    department,
    category: CATEGORIES[categoryAt],
    vendor: `V${categoryAt + 1}${String(favoured(random, 40)).padStart(2, "0")}`,
    terms,
    staff: () => member(random, team, 12),
    manager: () => member(random, `${team}-manager`, 3),
    director: () => member(random, "director", 2),
    buyer: () => member(random, "buyer", 8),
    storekeeper: () => member(random, "warehouse", 6),
    clerk: () => member(random, "accounts", 7),
  };
}

export type Setting = ReturnType<typeof drawSetting>;
