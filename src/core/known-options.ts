import { InputError } from "./errors.ts";
import { nearest, quoted } from "./words.ts";

/** Every name of an options type. The type checker refuses a list that lacks one. */
export type OptionNames<Options> = Record<Exclude<keyof Options, "onProgress">, true>;

type Verb = (...args: never[]) => unknown;
/** The options of a verb that takes data first. */
type OptionsOf<Given extends Verb> = Required<Parameters<Given>> extends [unknown, infer Options] ? Options : unknown;

export function names<const Names extends string[]>(...list: Names): Record<Names[number], true> {
  return Object.fromEntries(list.map((name) => [name, true])) as Record<Names[number], true>;
}

/** An option that is `undefined` counts as left out. Every verb takes `onProgress`, though a quick one never calls it. */
export function checkOptionNames(verb: string, options: unknown, known: object): void {
  if (typeof options !== "object" || options === null) return;
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || name === "onProgress" || Object.hasOwn(known, name)) continue;
    const [near] = nearest(name, Object.keys(known), 1);
    const hint = near === undefined ? "It takes none." : `The nearest is ${quoted(near)}.`;
    throw new InputError("unknown-option", `${verb} has no option ${quoted(name)}. ${hint}`, { verb, option: name });
  }
}

/** `verb`, but refusing unknown names in the options that follow its data. */
export function strict<Given extends Verb>(name: string, verb: Given, known: OptionNames<OptionsOf<Given>>): Given {
  return checking(verb, ([, options]) => checkOptionNames(name, options, known));
}

/** The same for a verb that takes options alone. */
export function strictAlone<Given extends Verb>(
  name: string,
  verb: Given,
  known: OptionNames<NonNullable<Parameters<Given>[0]>>,
): Given {
  return checking(verb, ([options]) => checkOptionNames(name, options, known));
}

function checking<Given extends Verb>(verb: Given, check: (args: unknown[]) => void): Given {
  const checked: Verb = (...args) => {
    check(args);
    return verb(...args);
  };
  // An asynchronous verb rejects, as it does for any other fault.
  return (verb.constructor.name === "AsyncFunction" ? async (...args: never[]) => checked(...args) : checked) as Given;
}
