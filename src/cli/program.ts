import { Command, type Option } from "commander";
import { packageFacts } from "../core/built-file.ts";
import { FAMILIES, familyNamed } from "../features/registry.ts";
import {
  list,
  number,
  withChangeOptions,
  withContextOptions,
  withLabelOptions,
  withLogOptions,
  withPolicyOptions,
  withReviewOptions,
  withServerOptions,
  withTrainingOptions,
} from "./option-groups.ts";
import { withoutPasswords } from "./terminal.ts";

const RULE_HELP = `
Rules:
  Existence[Admission IC]                    Declare templates: Absence, Response, Precedence, Chain Response, ...
  Response[Order, Pay] within 30 days        with a time limit
  duration > 2 weeks or length >= 50         the case as a whole
  amount > 10000 and not Existence[Approve]  attributes, joined by and, or, not
  Same Person[Create Order, Approve*]        one person did both; * is a wildcard
  person of Pay = U17                        who did an activity
  paid is more than 5% over ordered          one column against another; also amount of Pay > amount of Order
  Event[Pay] where hour >= 22                one event: also date, weekday, wait, "after A", "vendor is empty"
  Duplicate[vendor, amount] within 30 days   across cases
  sum of amount by vendor within 7 days > 5000`;

const LOG_HELP = "XES, CSV, Excel, Parquet, SQLite or OCEL files, a postgres:// address, or - for standard input";

const FAMILIES_WITHOUT_LABELS = FAMILIES.filter((name) => !familyNamed(name).learnsFromLabels);

/** One of the options that go with labels, for a command that takes no labels. */
function labelOption(flag: string): Option {
  return withLabelOptions(new Command()).options.filter(({ long }) => long === flag)[0];
}

/** Loads a command's modules only when it runs, which keeps start-up short. */
function lazily<Args extends unknown[]>(load: () => Promise<{ run: (...args: Args) => Promise<void> }>) {
  return async (...args: Args): Promise<void> => (await load()).run(...args);
}

export function program(): Command {
  const { version, description } = packageFacts();
  const offpath = new Command("offpath")
    .description(description)
    .version(version)
    .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
    .showHelpAfterError("Add --help for usage.");
  const command = (name: string, summary: string): Command => offpath.command(name).description(summary);
  const logCommand = (name: string, summary: string): Command => command(name, summary).argument("<log...>", LOG_HELP);

  withReviewOptions(
    command("demo", "open the review app on a synthetic purchase log with 40 known frauds").option(
      "--no-labels",
      "start without the known frauds",
    ),
  ).action(lazily(() => import("./commands/demo.ts")));

  withLogOptions(
    withReviewOptions(
      withLabelOptions(
        withContextOptions(
          command("review", "review findings and cases in the browser, while a model learns from each answer"),
        )
          .argument("[log...]", "without it, the last review here resumes, or the page asks for a log")
          .option("--controls <file>", "keep these rules in the store, and run them beside the findings")
          .option("--value-column <name>", "the column of amounts (default: by its name)")
          .option("--extend", "add the log to the one in the store, instead of replacing that")
          .option("--yes", "go on with an import that loses or contradicts something in the store"),
      ),
    ),
  ).action(lazily(() => import("./commands/review.ts")));

  command("sample", "write a synthetic purchase log with planted frauds")
    .requiredOption("--out <dir>", "the folder for log.csv, labels.csv and known-frauds.txt")
    .option("--cases <n>", "how many purchases (default: 20000)", number)
    .option("--seed <n>", "the same seed gives the same log (default: 1)", number)
    .action(lazily(() => import("./commands/sample.ts")));

  withLogOptions(
    logCommand("inspect", "show what a log holds and how it was understood").option("--json", "print JSON"),
  ).action(lazily(() => import("./commands/inspect.ts")));

  withLogOptions(
    withLabelOptions(
      withContextOptions(logCommand("findings", "list the habits of a log that some cases break; it needs no labels"))
        .option("--store <dir>", "add what this review has decided, and compare with its earlier log")
        .option("--out <report>", "also write a report, as .html or .xlsx")
        .option("--controls <file>", 'also run these rules, one "Name: rule" a line')
        .option("--value-column <name>", "the column of amounts (default: by its name)")
        .option("--since <date>", "say what is new since then, what continues and what has stopped")
        .option("--count <n>", "up to so many, also weak ones (default: the clear ones, up to 20)", number)
        .option("--threads <n>", "how many threads (default: one for each core, up to 5)", number)
        .option("--redis <url>", "have the workers of this Redis count what is usual")
        .option("--json", "print JSON"),
    ),
  )
    .addHelpText("after", RULE_HELP)
    .action(lazily(() => import("./commands/findings.ts")));

  withLogOptions(
    withContextOptions(logCommand("label", "make labels from a rule, as CSV"))
      .option("--deviant-if <rule>", "cases that meet the rule are deviant")
      .option("--deviant-unless <rule>", "cases that break the rule are deviant")
      .option("--json", "print JSON"),
  )
    .addHelpText("after", RULE_HELP)
    .action(lazily(() => import("./commands/label.ts")));

  withLogOptions(
    withTrainingOptions(
      logCommand("train", "train a model on a log, with labels or without")
        .requiredOption("--out <model>", "the model file to write")
        .option("--redis <url>", "have the workers of this Redis count what is usual")
        .option("--json", "print the report as JSON"),
    ),
  ).action(lazily(() => import("./commands/train.ts")));

  withLogOptions(
    logCommand("score", "score every case, as CSV: case,prefix,score,verdict")
      .requiredOption("--model <model>", "a file that train wrote")
      .option("--every-prefix", "score each case after each of its events")
      .option("--out <file>", "write a .csv, .xlsx or .parquet file instead")
      .option("--threads <n>", "how many threads (default: one for each core, up to 5)", number)
      .option("--redis <url>", "spread the work over the workers of this Redis")
      .option("--uncertainty", "add the total, aleatoric and epistemic entropy")
      .option("--json", "print JSON"),
  ).action(lazily(() => import("./commands/score.ts")));

  withLogOptions(
    withTrainingOptions(
      logCommand("suggest", "pick the cases to review next, as CSV: case,score,uncertainty,why")
        .option("--count <n>", "how many cases (default: 20, at most 2000)", number)
        .option("--goal <goal>", "learn: teach the model fastest (default); find: turn up the most deviants")
        .option("--value-column <name>", "find the most money at risk, by this column")
        .option("--strategy <name>", "varied, uncertainty, disagreement or random (default: by the learner)")
        .option("--model <model>", "pick with this model instead of training one")
        .option("--out <file>", "write a .csv, .xlsx or .parquet file instead")
        .option("--json", "print JSON"),
    ),
  ).action(lazily(() => import("./commands/suggest.ts")));

  withLogOptions(
    command("explain", "say why a case has its score or, without a case, what the model goes by")
      .argument("<log>", LOG_HELP)
      .argument("[case]", "the id of a case")
      .requiredOption("--model <model>", "a file that train wrote")
      .option("--prefix <n>", "explain the case after its first n events", number)
      .option("--count <n>", "how many reasons (default: 8)", number)
      .option("--method <name>", "exact, or lime (default: exact, and lime for networks)")
      .option("--samples <n>", "LIME's neighbours (default: 5000 for one case)", number)
      .option("--json", "print JSON"),
  ).action(lazily(() => import("./commands/explain.ts")));

  withLogOptions(
    withContextOptions(
      logCommand("features", "write the features of every case, as CSV: case,prefix, then one column for each")
        .option("--model <model>", "the features that this model scores with (default: chosen on the log)")
        .option("--every-prefix", "a row for each case after each of its events")
        .option("--contributions", "what each feature adds to the log-odds of the score, instead of its value")
        .option("--out <file>", "write a .csv, .xlsx or .parquet file instead")
        .optionsGroup("Choosing the features, without a model:")
        .option("--encoding <families>", `any of ${FAMILIES_WITHOUT_LABELS.join(",")}`, list)
        .addOption(labelOption("--keep"))
        .addOption(labelOption("--known-from")),
    ),
  ).action(lazily(() => import("./commands/features.ts")));

  withLogOptions(
    withTrainingOptions(
      withPolicyOptions(
        logCommand("evaluate", "measure learners, or the model without labels, on your own labels")
          .option("--out <report>", "also write an HTML report with charts")
          .option("--experiment <name>", "compare (default), unlabelled, expert, hidden or frequency")
          .option("--learners <names>", "separated by commas (default: by the experiment)", list)
          .option("--losses <names>", "for hidden and frequency: separated by commas", list)
          .option(
            "--split <kind>",
            "random, time or none (default: time with --prefixes, else none for unlabelled, else random)",
          )
          .option("--seeds <n>", "runs for each result (default: 5)", number)
          .option("--top <k>", "the k of the top-k figures", number)
          .option("--rounds <n>", "for expert (default: 8)", number)
          .option("--counts <n,...>", "for expert: answers in each round (default: 20)", (text) =>
            list(text).map(number),
          )
          .option("--start <n>", "for expert: labels at the start (default: half)", number)
          .option("--no-baseline", "for expert: skip the runs with random questions")
          .option("--redis <url>", "spread the runs over the workers of this Redis")
          .option("--json", "print JSON"),
      ),
    ),
  ).action(lazily(() => import("./commands/evaluate.ts")));

  const monitor = command("monitor", "score running cases event by event, as JSON Lines, and raise alarms")
    .requiredOption("--model <model>", "a file that train --prefixes wrote")
    .option("--replay <log>", "play a past log in time order, instead of standard input")
    .option("--controls <file>", 'also alarm when one of these rules is met, one "Name: rule" a line')
    .option("--idle <time>", 'a case ends after so long without an event, such as "90 days" (default: never)')
    .option("--remember <time>", "how long an ended case and its alarm are remembered (default: 30 days)")
    .option("--max-cases <n>", "past so many open cases, the idlest ends (default: 1000000)", number)
    .option("--webhook <url>", "post each alarm there, signed with OFFPATH_WEBHOOK_SECRET or the store's secret");
  withServerOptions(withPolicyOptions(monitor), "take events over HTTP, and serve the live page")
    .option("--store <dir>", "the folder that keeps its state (default: offpath.monitor)")
    .option("--review <url>", "the address of a review app to send cases to")
    .optionsGroup("Many machines:")
    .option("--redis <url>", "take events from Redis Streams, shared with other monitors")
    .option("--stream <name>", "what the stream's keys start with (default: offpath)")
    .option("--partitions <n>", "for a new stream (default: 16)", number)
    .option("--send", "only add the input's events to the stream");
  withLogOptions(monitor).action(lazily(() => import("./commands/monitor.ts")));

  command("worker", "run the jobs that train, findings, score and evaluate send with --redis")
    .requiredOption("--redis <url>", "a Redis or Valkey server, such as redis://localhost:6379")
    .option("--threads <n>", "jobs at once (default: one for each core)", number)
    .action(lazily(() => import("./commands/worker.ts")));

  for (const withModel of offpath.commands)
    if (["score", "suggest", "explain", "features"].includes(withModel.name())) withChangeOptions(withModel);

  return offpath;
}
