import { option, said, type Terms, worded } from "../core/messages.ts";
import { counted, percent, thousands } from "../core/words.ts";
import { skippedInWords } from "../log/inspect.ts";
import type { Model } from "../model/model.ts";
import { alarmsInWords } from "./alarms/alarm-level.ts";
import { trainingCaveats } from "./caveats.ts";
import { hiddenDeviants } from "./labelling/label-frequency.ts";

/** A model's training report in plain words, one paragraph an item. */
export function describeModel(model: Model, terms?: Terms): string[] {
  const { labels, features } = model.report;
  const counts = Object.entries(labels).flatMap(([label, count]) => (count ? `${thousands(count)} ${label}` : []));
  const caveats = [...skippedInWords(model.layout), ...trainingCaveats(model).map((caveat) => worded(caveat, terms))];
  const purpose = model.prefixes ? `running cases of up to ${counted(model.prefixes, "event")}` : "finished cases";
  if (!model.parts.length) return [...unlabelledInWords(model, purpose), ...caveats];
  return [
    `Trained for ${purpose}, on ${counts.join(", ").replace(/, (?=[^ ]+ \w+$)/, " and ")} cases and ${counted(features, "feature")}.`,
    ...mixInWords(model),
    ...setAsideInWords(model),
    ...qualityInWords(model, terms),
    ...alarmsInWords(model),
    ...frequencyInWords(model),
    ...caveats,
  ];
}

function unlabelledInWords({ report: { labels, habits = 0, quality }, threshold }: Model, purpose: string): string[] {
  const cases = counted(labels.deviant + labels.normal + labels.unlabelled, "case");
  const loose =
    quality.recall < 0.5 ? " The cases of this log differ a lot, so much that goes wrong will not stand out." : "";
  return [
    `Learnt what is usual in ${cases}, for ${purpose}: ${counted(habits, "habit")}, and how often each step follows another.`,
    "The score says how unusual a case is, from 0 to 1. Unusual is not yet wrong: only a review can tell.",
    `From a score of ${threshold.toFixed(2)} the verdict is deviant. That flags about ${percent(quality.othersFlagged)} of this log, ` +
      `and ${percent(quality.recall || 0)} of the copies of its cases that were damaged on purpose.${loose}`,
  ];
}

function mixInWords({ normality, report: { habits = 0 } }: Model): string[] {
  if (!normality) return [];
  const usual = `what is usual in the log (${counted(habits, "habit")})`;
  return [
    normality.mix.unusual
      ? `The known deviants are unusual cases, so the score rests on ${usual}, and the labels refine it.`
      : `The score rests on the labels. The model also knows ${usual}, so unusual cases of other kinds score high too.`,
  ];
}

function setAsideInWords({ report: { setAside }, prefixes }: Model): string[] {
  if (!setAside) return [];
  const { running, beganEarlier, otherPeriods } = setAside;
  const slow = prefixes ? " Slow cases that did finish count for more, so that the quick ones are not favoured." : "";
  return [
    running && `Set aside ${counted(running, "running case")} whose outcome is still open.${slow}`,
    beganEarlier && `Set aside ${counted(beganEarlier, "case")} that began before the log does.`,
    otherPeriods &&
      "The known deviants began in only part of the log's period, so they were compared with cases of their own time. " +
        `The figures below leave out the ${counted(otherPeriods, "other case")}, which can be scored all the same.`,
  ].filter((sentence) => typeof sentence === "string");
}

export function qualityInWords(
  { report: { quality, labelsPicked }, threshold, prefixes, loss }: Model,
  terms?: Terms,
): string[] {
  const { auc, low, high, against, recall, precision = 0, f1 = 0, trivialF1 = 0 } = quality;
  const area = `AUC ${auc.toFixed(2)}, likely between ${low.toFixed(2)} and ${high.toFixed(2)}`;
  if (!quality.betterThanChance) {
    const cause =
      quality.deviants < 20
        ? `It was tested on ${counted(quality.deviants, "known deviant")}, among which only a very strong pattern would show. Label more cases to know.`
        : loss === "mae"
          ? worded(
              {
                wording: said`The loss mae can settle on calling every case normal. Try ${option("loss", "ce")}, or the default learner.`,
              },
              terms,
            )
          : "Either the log does not record what sets these cases apart, or the labels belong to other cases.";
    const luck = `AUC ${auc.toFixed(2)}, which random labels could also reach`;
    return [`On cases held out from training, the model is no better than chance (${luck}). ${cause}`];
  }
  const other = against === "normal" ? "a normal case" : "an unlabelled case";
  const hardCases = labelsPicked
    ? " The labelled cases look picked for being hard, so other cases likely fare better."
    : "";
  const caveat =
    against === "normal"
      ? hardCases
      : labelsPicked
        ? " Deviants that a model picked are the easier ones, so those left likely fare worse."
        : " Some unlabelled cases are deviant too, so the truth is likely better.";
  const unit = prefixes ? "the deviants' prefixes" : "the deviants";
  const flags =
    against === "normal"
      ? `${percent(recall)} of ${unit}, and ${percent(precision)} of its flags are right ` +
        `(F1 ${f1.toFixed(2)}; flagging everything gives ${trivialF1.toFixed(2)})`
      : `${percent(recall)} of ${unit} that are known, and ${percent(quality.othersFlagged)} of the rest`;
  return [
    `On cases held out from training, a deviant scores above ${other} ${percent(auc)} of the time (${area}).${caveat}`,
    `From a score of ${threshold.toFixed(2)} the verdict is deviant. That flags ${flags}.`,
  ];
}

/** The ratio of its ends. */
const WIDE_INTERVAL = 3;

function frequencyInWords({ report: { labelFrequency, labels, quality } }: Model): string[] {
  if (!labelFrequency || labelFrequency.given) return [];
  if (!quality.betterThanChance) return ["How many unlabelled cases are deviant cannot be told from this model."];
  const { estimate, low, high } = labelFrequency;
  const hidden = (frequency: number): string =>
    thousands(Number(hiddenDeviants(labels.deviant, frequency).toPrecision(2)));
  const range = `${hidden(high)} to ${hidden(low)}`;
  const count =
    high / low > WIDE_INTERVAL
      ? `The log cannot pin down how many unlabelled cases are deviant: likely ${range}. The scores assume ${hidden(estimate)}`
      : `About ${hidden(estimate)} unlabelled cases are deviant (likely ${range})`;
  return [
    `${count}, so the labels hold about ${percent(estimate)} of all deviants (${percent(low)} to ${percent(high)}). ` +
      "This counts only deviants that resemble the known ones, and takes those to be a random sample of them.",
  ];
}
