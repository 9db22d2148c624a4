import type { Redis } from "ioredis";

type Words = readonly (string | number)[];

/** The words of a Redis command, or a command that is run for each `width` of many further words. */
export type Command = Words | { readonly head: Words; readonly width: number; readonly words: Words };

/** Lua passes at most 8,000 values to a function. This is even, so that it parts no field from its value. */
const MOST_WORDS = 2000;

/**
 * Runs commands if the first key has this value or, for "", none. Each is given as the length of its head, the width of
 * a run, the count of its further words, and then all its words. Redis does not roll a script back, so what could stop
 * it midway is checked first: each key's type and, from Redis 7 on, the user's rights.
 */
const IF_EQUAL = `
if (redis.call("GET", KEYS[1]) or "") ~= ARGV[1] then return false end
local types = { H = "hash", X = "stream", Z = "zset" }
local commands, checked, at = {}, {}, 2
while at <= #ARGV do
  local head, width, count = tonumber(ARGV[at]), tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  local first, last = at + 3, at + 2 + head + count
  local words = { unpack(ARGV, first, math.min(last, first + head + width - 1)) }
  local name, key = words[1]:upper(), words[2]
  if name == "XREADGROUP" then key = words[#words - 1] elseif name == "XGROUP" then key = words[3] end
  if not checked[name .. key] then
    checked[name .. key] = true
    local wanted, found = types[name:sub(1, 1)], redis.call("TYPE", key).ok
    if wanted and found ~= wanted and found ~= "none" then
      return redis.error_reply("WRONGTYPE " .. key .. " is a " .. found .. ", not a " .. wanted .. ". Delete or rename it")
    end
    if redis.acl_check_cmd and not redis.acl_check_cmd(unpack(words)) then
      return redis.error_reply("NOPERM this user may not run " .. name .. " on " .. key)
    end
  end
  commands[#commands + 1] = { words, head, width, first + head + width, last }
  at = last + 1
end
local replies, call, given = {}, redis.call, ARGV
for place, command in ipairs(commands) do
  local words, head, width, from, last = unpack(command)
  replies[place] = call(unpack(words))
  while from <= last do
    local length = math.min(width, last - from + 1)
    for word = 1, length do words[head + word] = given[from + word - 1] end
    call(unpack(words, 1, head + length))
    from = from + length
  end
end
return replies`;

/** A command for any number of words, which is run for `width` of them at a time. Nothing if there are none. */
export function inRuns(head: Words, words: Words, width: number = MOST_WORDS): Command[] {
  return words.length ? [{ head, width, words }] : [];
}

/** Runs commands as one step, and gives the reply to the first run of each, or null if `key` no longer has `value`. */
export function runIfEqual(
  redis: Redis,
  key: string,
  value: string,
  commands: readonly Command[],
): Promise<unknown[] | null> {
  const all: (string | number)[] = [IF_EQUAL, 1, key, value];
  for (const command of commands) {
    const { head, width, words } = "head" in command ? command : { head: command, width: 0, words: [] };
    all.push(head.length, width, words.length, ...head);
    for (const word of words) all.push(word);
  }
  return redis.call("EVAL", all) as Promise<unknown[] | null>;
}
