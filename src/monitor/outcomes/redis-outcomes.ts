import { NotSaved } from "../../core/errors.ts";
import { said } from "../../core/messages.ts";
import { redisFault } from "../../jobs/remote/redis.ts";
import type { Command } from "../backends/commands.ts";
import type { Streams } from "../backends/streams.ts";
import type { Alarm } from "../engine/running-case.ts";
import { type DayTally, dayOf, type Outcome, type OutcomeStore, type ReportedOutcome } from "./outcome-store.ts";

/**
 * All are sorted sets, so that no repeat counts twice. The first three hold alarm ids by day. "cases" holds a case's id
 * in JSON followed by its alarm's id, and is searched by the start of that.
 */
const KINDS = ["alarms", "deviant", "normal", "days", "cases"] as const;

/** Takes an alarm's id or "", a case's id and an outcome for each. */
const RECORD = `
local sets, counts = { deviant = KEYS[2], normal = KEYS[3] }, {}
for at = 1, #ARGV, 3 do
  local ids, case, count = { ARGV[at] }, ARGV[at + 1], 0
  if ARGV[at] == "" then
    ids = redis.call("ZRANGEBYLEX", KEYS[5], "[" .. case, "(" .. case .. "\\255")
    for place, member in ipairs(ids) do ids[place] = member:sub(#case + 1) end
  end
  for _, id in ipairs(ids) do
    local day = redis.call("ZSCORE", KEYS[1], id)
    if day then
      for _, set in pairs(sets) do redis.call("ZREM", set, id) end
      if sets[ARGV[at + 2]] then redis.call("ZADD", sets[ARGV[at + 2]], day, id) end
      count = count + 1
    end
  end
  counts[#counts + 1] = count
end
return counts`;

const DAYS = `
local days = redis.call("ZRANGE", KEYS[4], 0, -1)
for at, day in ipairs(days) do
  days[at] = { tonumber(day) }
  for set = 1, 3 do days[at][set + 1] = redis.call("ZCOUNT", KEYS[set], day, day) end
end
return days`;

/** One for all the monitors of a stream, so any of them takes an outcome. */
export class RedisOutcomes implements OutcomeStore {
  readonly #streams: Streams;

  constructor(streams: Streams) {
    this.#streams = streams;
  }

  commandsToAdd(alarm: Alarm): Command[] {
    const day = dayOf(alarm);
    return [
      ["ZADD", this.#key("alarms"), "NX", day, alarm.id],
      ["ZADD", this.#key("days"), day, day],
      ["ZADD", this.#key("cases"), 0, JSON.stringify(alarm.case) + alarm.id],
    ];
  }

  async record(outcomes: readonly ReportedOutcome[]): Promise<number[]> {
    const words = outcomes.flatMap(({ alarmId = "", case: id = "", outcome }) => [
      alarmId,
      JSON.stringify(id),
      outcome ?? "",
    ]);
    return (await this.#run(RECORD, words).catch((error) => {
      throw new NotSaved(
        "outcomes-not-confirmed",
        said`Redis did not confirm the outcomes (${redisFault(error)}). Send them again.`,
      );
    })) as number[];
  }

  async outcomesOf(alarmIds: readonly string[]): Promise<(Outcome | undefined)[]> {
    if (!alarmIds.length) return [];
    const [deviant, normal] = await Promise.all(
      (["deviant", "normal"] as const).map((kind) => this.#streams.redis.zmscore(this.#key(kind), [...alarmIds])),
    );
    return alarmIds.map((_, at) => (deviant[at] !== null ? "deviant" : normal[at] !== null ? "normal" : undefined));
  }

  async days(): Promise<DayTally[]> {
    const rows = (await this.#run(DAYS, [])) as number[][];
    return rows.map(([day, alarms, deviant, normal]) => ({ day, alarms, deviant, normal }));
  }

  #key(kind: (typeof KINDS)[number]): string {
    return this.#streams.key(`outcomes:${kind}`);
  }

  #run(script: string, words: string[]): Promise<unknown> {
    return this.#streams.redis.call("EVAL", [script, KINDS.length, ...KINDS.map((kind) => this.#key(kind)), ...words]);
  }
}
