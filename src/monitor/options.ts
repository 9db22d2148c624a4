import { checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { type Message, message, type NoticeListener, option, said } from "../core/messages.ts";
import { nearestInWords, quoted } from "../core/words.ts";
import { spanOf } from "../ingest/time/timestamps.ts";
import { findName } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import type { WebhookOptions } from "./delivery/webhook.ts";
import { checkPolicy, type PolicyOptions } from "./engine/policy.ts";

export interface MonitorOptions extends PolicyOptions, WebhookOptions {
  /** Trained with `prefixes`. */
  readonly model: Model;
  /** The activities after which a case takes no more events. By default, the model's closing ones only take it off the list. */
  readonly closedBy?: readonly string[];
  /** The text of a controls file. The event that breaks a control raises an alarm with its name. */
  readonly controls?: string;
  /** How long a case may go without an event before it leaves memory, such as "90 days". By default for ever. */
  readonly idle?: string;
  /** How long an ended case and its alarm are remembered: "30 days" by default. Both go by the events' times. */
  readonly remember?: string;
  /** Past so many open cases, the one that has been idle longest leaves. A million by default. */
  readonly maxCases?: number;
  /** False saves the memory of keeping every open case's events, without which the model cannot be swapped. */
  readonly keepEvents?: boolean;
  /** Hears of drift, of limits that are reached, and of a webhook that fails. */
  readonly onNotice?: NoticeListener;
}

export interface Limits {
  readonly closing: ReadonlySet<string>;
  readonly idle: number;
  readonly remember: number;
  readonly maxCases: number;
}

/** A Map holds 2^24 entries, and a partition up to twice its cap. */
const MOST_CASES = 8_000_000;

export function checkEarly(model: Model): void {
  if (!model?.prefixes)
    throw new InputError(
      "model-without-prefixes",
      said`This model knows finished cases only. For a monitor, train with ${option("prefixes")}.`,
    );
}

/** Events are stored and cases go by id, so a model of another process would score them as nonsense. */
export function checkSameProcess(before: readonly string[], model: Model): void {
  const known = new Set(model.expected?.activities ?? model.plan.activities);
  if (2 * before.filter((activity) => known.has(activity)).length >= Math.min(before.length, known.size)) return;
  throw new InputError(
    "model-of-other-process",
    said`This model knows other activities than the open cases have. For another process, use another ${option("store")} or ${option("stream")}.`,
  );
}

export function limitsOf(options: MonitorOptions, partitions: number): Limits {
  const { model, closedBy = [], idle, remember = "30 days", maxCases = 1_000_000 } = options;
  checkEarly(model);
  checkPolicy(options);
  checkWhole("maxCases", maxCases, 1, MOST_CASES * partitions);
  if ((idle !== undefined || options.alarmsPerDay !== undefined) && model.layout.timeColumn === undefined)
    throw new InputError(
      "model-without-times",
      said`${option("idle")} and ${option("alarmsPerDay")} need times, and this model was trained on a log without them.`,
    );
  const known = model.expected?.activities ?? [];
  return {
    closing: new Set(closedBy.map((name) => known[findName(known, name)] ?? name)),
    idle: idle === undefined ? Infinity : checkedSpan("idle", idle),
    remember: checkedSpan("remember", remember),
    maxCases,
  };
}

/** A closing activity that training never saw may be misspelled, or may just be rare. */
export function unknownClosings({ model, closedBy = [] }: MonitorOptions): Message[] {
  const known = model.expected?.activities;
  if (!known) return [];
  return closedBy
    .filter((name) => findName(known, name) < 0)
    .map((name) =>
      message(
        "unknown-closing-activity",
        said`${option("closedBy")} ${quoted(name)} was not in the training log. ${nearestInWords(name, known)}`,
        { activity: name },
      ),
    );
}

function checkedSpan(name: string, text: string): number {
  const span = spanOf(String(text));
  if (span > 0) return span;
  throw new InputError(
    "not-a-time-span",
    said`${option(name)} takes a time with its unit, such as 12h or "30 days", not ${quoted(String(text))}.`,
    { option: name, value: text },
  );
}
