// Which column says whether an event starts or completes its activity.
import { gathered } from "../../core/arrays.ts";
import { folded } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { Executions, meaningOf, Phase, phaseOf, REWORDED } from "../../log/lifecycle.ts";
import type { TextColumnBuilder } from "./text-column.ts";

const END =
  /^(activity|task|element)?(completed?|completion|end(ed|e)?|finish(ed)?|stop(ped)?|done|beendet|fine?|fim|終了|完了|结束|完成)$/;
/** The only names under which a model of format 1 saw a lifecycle. */
const FIRST_NAMES = /^(lifecycletransition|lifecycle|transition)$/;

/** Whether a column holds starts and ends, and nothing but transitions. */
export function holdsTransitions(texts: readonly string[]): boolean {
  const isEnd = (text: string): boolean => END.test(folded(text));
  return (
    texts.every((text) => !text || isEnd(text) || phaseOf(text) !== Phase.complete) &&
    texts.some(isEnd) &&
    texts.some((text) => meaningOf(phaseOf(text)) === Phase.start)
  );
}

/** The events of a log, by case and in order. */
interface OrderedEvents {
  readonly caseStart: Int32Array;
  readonly activities: Int32Array;
  readonly codesOf: (column: TextColumnBuilder) => Int32Array;
}

/**
 * The lifecycle of a log: by the column's name, by that in an earlier log, or else by its values. `phase` is left out
 * if every event is a whole execution.
 */
export function findLifecycle(
  columns: readonly TextColumnBuilder[],
  events: OrderedEvents,
  remembered?: string,
): { name: string; phase?: Uint8Array } | undefined {
  const read = (column: TextColumnBuilder): { name: string; phase?: Uint8Array } => {
    const mark = FIRST_NAMES.test(folded(column.name)) ? 0 : REWORDED;
    const phases = Uint8Array.from(column.texts, phaseOf).map((phase) => phase && phase | mark);
    return { name: column.name, phase: phases.some(Boolean) ? gathered(phases, events.codesOf(column)) : undefined };
  };
  const names = columns.map(({ name }) => name);
  const named = columns[columnsNamedFor("lifecycle", names)[0]] ?? columns.find(({ name }) => name === remembered);
  if (named) return read(named);
  const possible = columns.filter(({ texts }) => holdsTransitions(texts)).map(read);
  return possible.find(({ phase }) => phase && pairsUp(phase, events));
}

/** Whether most starts have their end. The status of a whole case may have the same words, but has no such pairs. */
function pairsUp(phases: Uint8Array, { caseStart, activities }: OrderedEvents): boolean {
  const executions = new Executions();
  let [starts, ended] = [0, 0];
  for (let caseIndex = 0; caseIndex + 1 < caseStart.length; caseIndex++) {
    executions.reset();
    for (let event = caseStart[caseIndex]; event < caseStart[caseIndex + 1]; event++) {
      executions.opens(activities[event], phases[event], 0);
      if (meaningOf(phases[event]) === Phase.start) starts++;
      else if (executions.duration === 0 || executions.abortedStart !== undefined) ended++;
    }
  }
  return 2 * ended >= starts;
}
