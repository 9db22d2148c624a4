import type { Random } from "../core/random.ts";
import { DAY, HOUR } from "../log/time-units.ts";
import { drawSetting, SECOND_APPROVAL_FROM, SELF_APPROVAL_LIMIT, type Setting, type Terms } from "./company.ts";

/** Each scheme has a harmless look-alike that is more common than it is, so that no one feature gives it away. */
export const SCHEMES = [
  "self-approval",
  "price raised after approval",
  "payment before receipt",
  "duplicate payment",
  "diverted payment",
] as const;
/** These show only beside an earlier purchase. */
export type Scheme = (typeof SCHEMES)[number] | "order entered twice" | "split order";

/** What is settled about a purchase before it starts. */
export interface Order {
  readonly setting: Setting;
  readonly amount: number;
  readonly requester: string;
}

export interface PurchaseEvent {
  readonly activity: string;
  readonly time: number;
  readonly resource: string;
  readonly amount?: number;
}

/** One simulated purchase, from the requisition to the payment. */
export class Purchase {
  readonly events: PurchaseEvent[] = [];
  readonly setting: Setting;
  readonly order: Order;
  readonly terms: Terms;
  readonly scheme?: Scheme;
  readonly #random: Random;
  readonly #requester: string;
  readonly #approver: string;
  #time: number;
  #amount: number;

  constructor(random: Random, start: number, scheme: Scheme | undefined, order?: Order) {
    this.#random = random;
    this.#time = start;
    this.scheme = scheme;
    this.setting = order?.setting ?? drawSetting(random);
    const { category, terms, manager, staff } = this.setting;
    const excused = { "payment before receipt": "prepayment", "duplicate payment": "instalments" }[scheme as string];
    this.terms = terms === excused ? "net 30" : terms;
    this.#amount = order?.amount ?? category.typicalAmount * Math.exp(0.9 * random.normal());
    if (scheme === "self-approval") this.#amount += 1.5 * SELF_APPROVAL_LIMIT;
    this.#requester = order?.requester ?? (scheme === "self-approval" || random.chance(0.14) ? manager() : staff());
    this.order = { setting: this.setting, amount: this.#amount, requester: this.#requester };
    const mayApproveOwn = this.#amount < SELF_APPROVAL_LIMIT && this.#requester.includes("manager");
    const ownApproval = scheme === "self-approval" || (mayApproveOwn && random.chance(0.7));
    this.#approver = ownApproval ? this.#requester : otherThan(this.#requester, manager);
    if (!this.#request()) return;
    this.#order();
    this.#settle();
  }

  /** Says whether the requisition goes ahead. */
  #request(): boolean {
    this.#add("Create Requisition", this.#requester, 0, this.#amount);
    if (this.#sometimes(0.1)) this.#add("Edit Requisition", this.#requester, 0.3);
    if (this.#approver !== this.#requester && this.#sometimes(0.07)) {
      this.#add("Reject Requisition", this.#approver, 1);
      if (!this.scheme && this.#sometimes(0.4)) return false;
      this.#add("Edit Requisition", this.#requester, 1);
    }
    this.#add("Approve Requisition", this.#approver, 1);
    if (this.#amount > SECOND_APPROVAL_FROM) this.#add("Approve Budget", this.setting.director(), 2);
    return true;
  }

  #order(): void {
    const buyer = this.setting.buyer();
    if (this.#amount > 5000 && this.#sometimes(0.4)) this.#add("Compare Quotes", buyer, 3);
    this.#add("Create Order", buyer, 1, this.#amount);
    this.#add("Send Order", buyer, 0.2);
    if (this.#sometimes(0.55)) this.#add("Receive Confirmation", buyer, 2);
    const raise = 1.15 + 0.45 * this.#random.uniform();
    if (this.scheme === "price raised after approval") this.#changePrice(buyer, raise);
    else if (this.#sometimes(0.08)) this.#changePrice(buyer, 0.88 + 0.16 * this.#random.uniform());
    else if (this.#sometimes(0.03)) {
      this.#changePrice(buyer, raise);
      this.#add("Approve Requisition", this.#approver, 1);
    }
    if (this.#sometimes(0.07)) this.#add("Change Delivery Date", buyer, 3);
    while (this.#sometimes(0.08)) this.#add("Send Reminder", buyer, 6);
    if (this.#sometimes(0.003)) this.#add("Change Buyer", this.setting.buyer(), 2);
  }

  #changePrice(buyer: string, factor: number): void {
    this.#amount *= factor;
    this.#add("Change Price", buyer, 2, this.#amount);
  }

  #settle(): void {
    const payFirst = this.terms === "prepayment" || this.scheme === "payment before receipt";
    const invoiceFirst = payFirst || this.#sometimes(0.15);
    if (!invoiceFirst) this.#receive();
    this.#add("Receive Invoice", this.setting.clerk(), 4, this.#amount);
    if (invoiceFirst && !payFirst) this.#receive();
    if (this.#sometimes(0.08)) {
      this.#add("Block Invoice", this.setting.clerk(), 1);
      this.#add("Release Invoice", this.setting.clerk(), 5);
    }
    this.#pay(payFirst ? 3 : this.terms === "net 60" ? 35 : 16);
    if (payFirst) this.#receive();
    if (this.#sometimes(0.012)) this.#add("Record Credit Note", this.setting.clerk(), 9);
    if (this.#sometimes(0.004)) this.#add("Spot Check", "audit-01", 12);
    this.#add("Close Order", "system", 2);
  }

  #receive(): void {
    const { category, storekeeper } = this.setting;
    do {
      this.#add("Receive Goods", category.isService ? this.#requester : storekeeper(), category.deliveryDays);
    } while (this.#sometimes(0.12));
    if (!category.isService && this.#sometimes(0.015)) this.#add("Return Goods", storekeeper(), 2);
  }

  #pay(days: number): void {
    const { clerk } = this.setting;
    const payer = clerk();
    if (this.scheme === "diverted payment") this.#add("Change Bank Details", payer, 2);
    else if (this.#sometimes(0.04)) {
      const changer = clerk();
      this.#add("Change Bank Details", changer, 2);
      if (changer === payer || this.#sometimes(0.6)) this.#add("Verify Bank Details", otherThan(changer, clerk), 1);
    }
    const parts = this.terms === "instalments" ? 2 : 1;
    const payments = this.scheme === "duplicate payment" ? 2 : parts;
    for (let payment = 0; payment < payments; payment++) this.#add("Pay Invoice", payer, days, this.#amount / parts);
  }

  #sometimes(probability: number): boolean {
    return this.#random.chance(probability);
  }

  /** Adds an event about `days` after the one before, nearly always in office hours. */
  #add(activity: string, resource: string, days: number, amount?: number): void {
    let time = this.#time + days * DAY * Math.exp(0.6 * this.#random.normal()) + 60_000;
    if (!this.#sometimes(0.02)) {
      const hour = (time % DAY) / HOUR;
      if (hour < 8 || hour >= 18) time += (((32 - hour) % 24) + 9 * this.#random.uniform()) * HOUR;
      const weekday = new Date(time).getUTCDay();
      if (weekday % 6 === 0) time += (weekday ? 2 : 1) * DAY;
    }
    this.#time = Math.round(time / 1000) * 1000;
    this.events.push({ activity, time: this.#time, resource, amount });
  }
}

function otherThan(person: string, draw: () => string): string {
  for (;;) {
    const other = draw();
    if (other !== person) return other;
  }
}
