import { withRoom } from "../../core/arrays.ts";

/** What one case has added to some counts, so that exactly that can be taken off for a damaged copy of it. */
export class CaseShare {
  #isNoting = false;
  #company = 0;
  #cases = 0;
  #latestCase: Int32Array = new Int32Array(1024);

  /** From now on, each count that is asked about is noted as one of this case's. */
  openCase(): void {
    this.#cases++;
    this.#isNoting = true;
  }

  /** So many other cases are taken to have the same damage, as those of one scheme do. */
  openCopy(company: number): void {
    this.#company = company;
    this.#isNoting = false;
  }

  /** What to take off the count of this number. */
  of(count: number): number {
    if (count >= this.#latestCase.length) this.#latestCase = withRoom(this.#latestCase, count + 1);
    if (this.#isNoting) this.#latestCase[count] = this.#cases;
    return this.#latestCase[count] === this.#cases ? 1 : -this.#company;
  }
}
