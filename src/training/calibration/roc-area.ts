/** The area under the ROC curve, from groups of equal scores that come in falling order. Ties count half. */
export class RocArea {
  deviants = 0;
  others = 0;
  #wins = 0;

  add(deviants: number, others: number): void {
    this.#wins += others * (this.deviants + deviants / 2);
    this.deviants += deviants;
    this.others += others;
  }

  get area(): number {
    return this.#wins / (this.deviants * this.others);
  }
}

/** The area for two sets of scores, which it sorts in place. */
export function auc(deviant: Float32Array, other: Float32Array): number {
  deviant.sort();
  other.sort();
  const curve = new RocArea();
  let [deviants, others] = [deviant.length, other.length];
  while (deviants && others) {
    const score = Math.max(deviant[deviants - 1], other[others - 1]);
    const deviantsBefore = deviants;
    const othersBefore = others;
    if (Number.isNaN(score)) return score;
    while (deviants && deviant[deviants - 1] === score) deviants--;
    while (others && other[others - 1] === score) others--;
    curve.add(deviantsBefore - deviants, othersBefore - others);
  }
  curve.add(deviants, others);
  return curve.area;
}
