import { isDeepStrictEqual } from "node:util";
import type { Command, Option } from "commander";
import { InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";

const RULE_FLAGS = ["--deviant-if", "--deviant-unless"];

/** Makes every command refuse a second value for an option, where commander would drop the first in silence. */
export function refusingRepeats(command: Command): Command {
  for (const option of command.options) {
    if (!option.required && !option.optional) continue;
    let first: string | undefined;
    // Commander's listener comes before this one, so the option already has its new value.
    command.on(`option:${option.name()}`, (text: string) => {
      if (first === undefined) first = text;
      else {
        // An option that may be repeated now holds more than this text alone would give it.
        const alone = option.parseArg ? option.parseArg<unknown>(text, option.defaultValue) : text;
        if (isDeepStrictEqual(command.getOptionValue(option.attributeName()), alone))
          throw new InputError(
            "repeated-option",
            `${option.long} is given twice, as ${quoted(first)} and ${quoted(text)}. ${remedy(option, alone)}`,
            { option: option.attributeName(), values: [first, text] },
          );
      }
    });
  }
  command.commands.forEach(refusingRepeats);
  return command;
}

function remedy({ long = "" }: Option, value: unknown): string {
  if (RULE_FLAGS.includes(long)) return `Join the rules with "or" or "and", as in ${long} "(rule 1) or (rule 2)".`;
  return Array.isArray(value) ? "Give it once, with commas between the values." : "It takes one value: keep one.";
}
