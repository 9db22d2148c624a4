import { countOf, Status } from "../../labels/labels.ts";

/** What the answers so far say of a group of cases that have one oddity in common. */
export interface Belief {
  readonly deviants: number;
  readonly normals: number;
  /** The chance that the group is a scheme, in whole or in part, before the answers and after them. */
  readonly prior: number;
  readonly scheme: number;
  /** The chance that one more of its cases is deviant. */
  readonly next: number;
}

/** The share of a scheme's cases that are deviant, and how often a scheme is so pure. */
const SCHEMES = [
  { precision: 0.92, weight: 0.6 },
  { precision: 0.45, weight: 0.4 },
];
export const USUAL_PRECISION = SCHEMES.reduce((mean, { precision, weight }) => mean + precision * weight, 0);
/** An exception of this merit is as likely a scheme as not. */
const EVEN_MERIT = 5.3;

export function priorOf(merit: number): number {
  return 1 / (1 + Math.exp(-0.7 * (merit - EVEN_MERIT)));
}

/** `base` is the share of deviants among cases that are no part of a scheme. */
export function beliefFrom(deviants: number, normals: number, prior: number, base: number): Belief {
  const kinds = [
    ...SCHEMES.map(({ precision, weight }) => ({ precision, weight: weight * prior })),
    { precision: base, weight: 1 - prior },
  ];
  const logs = kinds.map(
    ({ precision, weight }) => Math.log(weight) + deviants * Math.log(precision) + normals * Math.log1p(-precision),
  );
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  const total = weights.reduce((sum, weight) => sum + weight);
  const next = kinds.reduce((sum, { precision }, at) => sum + precision * weights[at], 0) / total;
  return { deviants, normals, prior, scheme: 1 - weights[SCHEMES.length] / total, next };
}

/** The share of deviants among reviewed cases that are no part of a scheme: at least, at most, and before any review. */
const BASE = { least: 0.02, most: 0.7, normalReviews: 3 };

type Groups = readonly { readonly cases: readonly number[]; readonly merit: number }[];
interface Beliefs {
  readonly beliefs: Belief[];
  /** The known deviants that belong to a likely scheme. */
  readonly explained: Set<number>;
  readonly base: number;
}

/** Where reviews find many deviants that no group explains, some also fall into a group by chance, and say less of it. */
export function beliefsIn(groups: Groups, status: Int8Array): Beliefs {
  const [deviants, normals] = [Status.deviant, Status.normal].map((wanted) => countOf(status, wanted));
  let found = beliefsAt(groups, status, BASE.least);
  for (let round = 0; round < 2; round++) {
    const others = deviants - found.explained.size;
    const base = others / (others + normals + BASE.normalReviews);
    if (base > BASE.least) found = beliefsAt(groups, status, Math.min(BASE.most, base));
  }
  return found;
}

/** A belief for each group. A deviant speaks only for the group that explains it best, and a normal case against all of its. */
function beliefsAt(groups: Groups, status: Int8Array, base: number): Beliefs {
  const labelled = groups.map(({ cases }) => cases.filter((one) => status[one] !== Status.unlabelled));
  const beliefWith = (at: number, isTaken: (one: number) => boolean): Belief => {
    const deviants = labelled[at].filter((one) => status[one] === Status.deviant);
    return beliefFrom(
      deviants.filter((one) => !isTaken(one)).length,
      labelled[at].length - deviants.length,
      priorOf(groups[at].merit),
      base,
    );
  };
  const beliefs = groups.map((_, at) => beliefWith(at, () => false));
  const explained = new Set<number>();
  const odds = ({ next, deviants }: Belief): number => next + deviants / 10;
  for (const at of [...groups.keys()].sort((a, b) => odds(beliefs[b]) - odds(beliefs[a]))) {
    beliefs[at] = beliefWith(at, (one) => explained.has(one));
    if (beliefs[at].scheme > 0.5)
      for (const one of labelled[at]) if (status[one] === Status.deviant) explained.add(one);
  }
  return { beliefs, explained, base };
}
