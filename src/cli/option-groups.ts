import { type Command, InvalidArgumentError, Option } from "commander";
import { FAMILIES } from "../features/registry.ts";
import { LOSSES } from "../learners/loss.ts";
import { LEARNER_OPTIONS, LEARNERS } from "../learners/registry.ts";
import { flagOf } from "./terms.ts";

export function number(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export function list(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withLogOptions(command: Command): Command {
  return command
    .optionsGroup("Reading the log (all found from the file by default):")
    .option("--case-column <name>", "the column of case ids, or several, such as document+item")
    .option("--activity-column <name>", "the column of activities, or an XES classifier")
    .option("--time-column <name>", "the column of times, or a date and its time of day, such as date+clock")
    .option("--start-column <name>", "the column of start times, if the time is each event's end")
    .option("--date-format <format>", 'day-first, month-first, year-first, or a pattern like "DD/MM/YYYY HH:mm"')
    .option("--time-unit <unit>", "for times that are plain numbers, such as seconds or days")
    .option("--time-zone <zone>", "the zone of hours, shown dates and times that name none (default: as written)")
    .addOption(new Option("--decimal-mark <mark>", "for numbers like 1.234").choices([".", ","]))
    .option("--charset <name>", "the encoding of text that is not UTF-8")
    .option("--sheet <name>", "the sheet of a workbook, by name or number")
    .option("--query <sql>", "the events of a SQLite file or a postgres:// address")
    .option("--object-type <name>", "what a case is, in an object-centric log")
    .option("--join <[key=]file>", "add the columns of another table; may be repeated", repeated)
    .option("--skip-bad-rows", "go on without the rows that cannot be read")
    .option("--closed-by <activity>", "an activity that finishes a case; may be repeated", repeated)
    .option("--ignore <glob>", "leave columns unread; may be repeated", repeated);
}

export function withLabelOptions(command: Command): Command {
  return command
    .option("--labels <file>", "a table of case,label, or a list of the ids of known deviants")
    .option("--labels-sheet <name>", "their sheet, in a workbook with several")
    .option("--labels-charset <name>", "their encoding, if not the log's")
    .option("--label-column <name>", "read the labels from this column of the log")
    .option("--keep <glob>", "use a column from the first event, whatever is suspected; may be repeated", repeated)
    .option("--known-from <column=activity>", "use a column only from that activity on; may be repeated", repeated);
}

export function withContextOptions(command: Command): Command {
  return command
    .option("--party-column <name>", "the vendor or customer by which cases are compared, or none")
    .option("--reference-column <name>", "the invoice number or other reference that should be unique");
}

export function withTrainingOptions(command: Command): Command {
  withContextOptions(withLabelOptions(command.optionsGroup("Training:")))
    .option("--prefixes <n>", "train for running cases, on the first 1 to n events of each", number)
    .option("--seed <n>", "the same seed gives the same model (default: 1)", number)
    .optionsGroup("Choosing the method:")
    .addOption(new Option("--learner <name>", "the kind of model (default: auto)").choices(LEARNERS))
    .addOption(new Option("--loss <name>", "the error to minimise (default: chosen by the labels)").choices(LOSSES))
    .option("--label-frequency <c>", "the share of deviants that are labelled (default: estimated)", number)
    .option("--encoding <families>", `any of ${FAMILIES.join(",")}`, list)
    .option("--threads <n>", "how many threads (default: one for each core, up to 5)", number)
    .optionsGroup("For some learners:");
  for (const [option, help] of Object.entries(LEARNER_OPTIONS)) command.option(`${flagOf(option)} <n>`, help, number);
  return command;
}

export function withPolicyOptions(command: Command): Command {
  return command
    .optionsGroup("When to raise an alarm (default: at the level that training chose):")
    .option("--miss-cost <amount>", "what a missed deviant costs", number)
    .option("--action-cost <amount>", "what acting on an alarm costs", number)
    .option("--alarms-per-day <n>", "at most so many, spent on the highest scores", number)
    .option("--delay <events>", "for how many more events a score must stay high", number);
}

export function withChangeOptions(command: Command): Command {
  return command
    .optionsGroup("When the data have changed since the model was trained:")
    .option("--rename <old=new>", "an activity that has a new name; may be repeated", repeated)
    .option("--scale <column=factor>", "multiply a column, such as amount=0.01 for cents; may be repeated", repeated)
    .option("--allow-changes", "give a notice instead of refusing the log");
}

export function withServerOptions(command: Command, port: string): Command {
  return command
    .optionsGroup("Serving:")
    .option("--port <n>", port, number)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .addOption(
      new Option("--token <text>", "the secret that lets a user in (default: a random one, kept in the store)").env(
        "OFFPATH_TOKEN",
      ),
    );
}

export function withReviewOptions(command: Command): Command {
  command
    .option("--store <dir>", "the folder that keeps the review (default: here, named after the log)")
    .option("--reviewer <name>", "who the history names (default: your login)");
  return withServerOptions(command, "the port to listen on (default: 4680, or any free one)").option(
    "--no-open",
    "do not start a browser",
  );
}
