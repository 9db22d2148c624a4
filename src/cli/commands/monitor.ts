import { InputError } from "../../core/errors.ts";
import { type NoticeListener, option, said } from "../../core/messages.ts";
import { counted, percent, thousands } from "../../core/words.ts";
import type { EventRecord, ReadLogOptions } from "../../ingest/read-log.ts";
import type { Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { loadModel } from "../../model/model-file.ts";
import type { ServiceOptions } from "../../monitor/http/service.ts";
import { EventReader } from "../../monitor/input/event-reader.ts";
import { JoinedLines } from "../../monitor/input/joined-lines.ts";
import { filledLines, linesOf } from "../../monitor/input/json-lines.ts";
import { MOST_BAD_LINES } from "../../monitor/input/posted-events.ts";
import { replay } from "../../monitor/input/replay.ts";
import { Monitor } from "../../monitor/monitor.ts";
import { type Result, resultLine } from "../../monitor/results.ts";
import { checkedControls } from "../../rules/controls/controls.ts";
import { openLog } from "../open-log.ts";
import { serveUntilStopped } from "../serving.ts";
import { print, say, sayNotices } from "../terminal.ts";

type Flags = Omit<ServiceOptions, "model"> & ReadLogOptions & { model: string; replay?: string; send?: boolean };
type Events = readonly (EventRecord | string)[];
/** Events, and the line of the input that each is on. */
type Batch = { readonly events: Events; readonly lines: readonly number[] };

const REPLAYED_AT_ONCE = 1000;
const MOST_REPORTED = 20;
const MOST_UNREAD_BYTES = 32 << 20;
const LOG_FLAGS = "caseColumn activityColumn timeColumn dateFormat timeZone decimalMark charset sheet ignore";

export async function run(flags: Flags): Promise<void> {
  checkModes(flags);
  const stored = await loadModel(flags.model);
  const { timeZone } = flags;
  const model = timeZone === undefined ? stored : { ...stored, layout: { ...stored.layout, timeZone } };
  const onNotice: NoticeListener = (_, notice) => sayNotices([notice]);
  const options = { ...flags, model, onNotice, controls: await checkedControls(flags.controls) };
  if (flags.send) return send(flags, model);
  if (flags.redis === undefined && flags.port === undefined) {
    const monitor = new Monitor({ ...options, keepEvents: false });
    const input = await inputOf(flags, model);
    const feeding = feed(input, (events) => monitor.pushAll(events), true);
    return flags.webhook === undefined ? feeding : feeding.finally(() => finishDelivery(monitor));
  }
  const input = flags.replay === undefined ? undefined : await inputOf(flags, model);
  const { serveMonitor } = await import("../../monitor/http/service.ts");
  const service = await serveMonitor({ ...options, onResults: printerThatNeverWaits() });
  say(
    flags.redis === undefined
      ? `Events and alarms are kept in ${flags.store ?? "offpath.monitor"}.`
      : "Taking events from Redis.",
  );
  await serveUntilStopped(service, input && ((signal) => feed(input, service.send, false, signal)));
}

async function finishDelivery(monitor: Monitor): Promise<void> {
  const { delivered, undelivered } = await monitor.close();
  if (!undelivered) return say(`The webhook took ${counted(delivered, "alarm")}.`);
  throw new InputError(
    "alarms-not-delivered",
    said`The webhook did not take ${thousands(undelivered)} of ${counted(delivered + undelivered, "alarm")}. They are in the output. With ${option("port")} or ${option("redis")}, they would be kept and sent later.`,
    { delivered, undelivered },
  );
}

/** Redis has the results too, so a reader of them that stalls or goes away stops nothing. */
function printerThatNeverWaits(): (results: readonly Result[]) => void {
  let skipped = 0;
  return (results) => {
    if (process.stdout.writableLength < MOST_UNREAD_BYTES) process.stdout.write(results.map(resultLine).join(""));
    else if (!skipped++) say("Standard output is not being read, so some results are in Redis only.");
  };
}

function checkModes(flags: Flags): void {
  const needs = (flag: keyof Flags, other: "redis" | "port" | "replay"): void => {
    if (flags[flag] !== undefined && flags[other] === undefined)
      throw new InputError("option-needs-other", said`${option(flag)} needs ${option(other)}.`, {
        option: flag,
        needs: other,
      });
  };
  for (const flag of ["send", "stream", "partitions"] as const) needs(flag, "redis");
  for (const flag of ["store", "review", "host"] as const) needs(flag, "port");
  if (flags.send && flags.webhook !== undefined)
    throw new InputError(
      "conflicting-options",
      said`${option("send")} raises no alarms. Give ${option("webhook")} to the monitors that take the events.`,
      { options: ["send", "webhook"] },
    );
  // A stream is read the way that the model's log was.
  for (const flag of LOG_FLAGS.split(" ")) needs(flag as keyof Flags, "replay");
}

async function send(flags: Flags, model: Model): Promise<void> {
  const [{ connectRedis }, { Streams }] = await Promise.all([
    import("../../jobs/remote/redis.ts"),
    import("../../monitor/backends/streams.ts"),
  ]);
  const redis = await connectRedis(flags.redis ?? "");
  try {
    const [streams, reader] = [await Streams.open(redis, flags), new EventReader(model)];
    const asLine = (event: Events[number]): string => (typeof event === "string" ? event : JSON.stringify(event));
    await feed(await inputOf(flags, model), (events) => streams.send(events.map(asLine), reader), false);
  } finally {
    redis.disconnect();
  }
}

async function inputOf(flags: Flags, model: Model): Promise<AsyncIterable<Batch> | Iterable<Batch>> {
  if (flags.replay === undefined) return standardInput(await JoinedLines.open(model.layout, flags));
  const log = await openLog(flags.replay, { ...flags, like: model.layout });
  sayNotices(encoderFor(log, model).notices);
  return inGroups(replay(log));
}

async function* standardInput(joined: JoinedLines): AsyncGenerator<Batch> {
  if (process.stdin.isTTY)
    say('Waiting for events such as {"case":"7","activity":"Pay","time":"2024-03-14T15:04Z"}, one a line.');
  let [before, isFirst] = [0, true];
  for await (const all of linesOf(process.stdin)) {
    const { lines, numbers } = filledLines(all, before);
    if (isFirst && lines.length) joined.checkBrought(lines);
    isFirst &&= !lines.length;
    yield { events: joined.add(lines), lines: numbers };
    before += all.length;
  }
}

function* inGroups(events: Iterable<EventRecord>): Generator<Batch> {
  let group: EventRecord[] = [];
  for (const event of events) {
    if (group.push(event) < REPLAYED_AT_ONCE) continue;
    yield { events: group, lines: [] };
    group = [];
  }
  yield { events: group, lines: [] };
}

async function feed(
  input: AsyncIterable<Batch> | Iterable<Batch>,
  take: (events: Events) => Result[] | Promise<(Result | { queued: true })[]>,
  prints: boolean,
  signal?: AbortSignal,
): Promise<void> {
  let [events, cases, alarms, breaches, refused] = [0, 0, 0, 0, 0];
  for await (const batch of input) {
    if (signal?.aborted) return;
    const results = await take(batch.events);
    for (const [at, result] of results.entries()) {
      if ("alarm" in result && result.alarm) {
        breaches += result.controls?.length ?? 0;
        if (!result.controls || result.modelAlarm) alarms++;
      }
      if ("prefix" in result && result.prefix === 1 && !result.ignored && !result.restarted) cases++;
      if (!("error" in result)) continue;
      result.line = batch.lines[at] ?? events + at + 1;
      if (++refused <= MOST_REPORTED) say(`Line ${result.line}: ${result.error}`);
    }
    events += results.length;
    if (prints) await print((results as Result[]).map(resultLine));
    // A turn of the event loop lets a server answer, and alarms go out, in between.
    await new Promise(setImmediate);
    if (refused > MOST_BAD_LINES && refused > 0.9 * events)
      throw new InputError(
        "too-many-bad-lines",
        `Stopped, since ${thousands(refused)} of ${counted(events, "line")} are no events. Correct the input as said above.`,
        { refused, lines: events },
      );
  }
  // A service may also raise alarms for cases that it had before.
  const share = cases >= Math.max(1, alarms) ? ` That is ${percent(alarms / cases)} of ${counted(cases, "case")}.` : "";
  const took = `Took ${counted(events - refused, "event")}${alarms ? `, with ${counted(alarms, "alarm")}.${share}` : "."}`;
  const ofControls = breaches ? ` Controls raised ${counted(breaches, alarms ? "more alarm" : "alarm")}.` : "";
  say(`${took}${ofControls}${refused ? ` Refused ${counted(refused, "line")}.` : ""}`);
}
