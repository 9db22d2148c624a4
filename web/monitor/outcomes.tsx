import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import type { ShownAlarm } from "../../src/monitor/http/schemas.ts";
import type { GivenOutcome } from "../../src/monitor/outcomes/schemas.ts";
import { call, PROMPT_MS } from "../common/api.ts";
import { oneClick } from "../common/parts.tsx";
import { askAgain } from "../common/use-answer.ts";

export interface Outcomes {
  record(alarms: readonly ShownAlarm[], outcome: GivenOutcome["outcome"]): void;
  readonly error?: string;
}

/** The page shows an outcome only once the monitor has stored it. */
export function useOutcomes(): Outcomes {
  const { mutate, error } = useMutation({
    // The latest outcome counts, so they are sent in order.
    scope: { id: "outcomes" },
    mutationFn: (given: GivenOutcome[]) => call("/api/outcomes", given, { timeoutMs: PROMPT_MS }),
    onSuccess: () => void askAgain("/api/risks", "/api/case"),
  });
  return {
    record: (alarms, outcome) => mutate(alarms.map(({ id }) => ({ alarmId: id, outcome }))),
    error: error ? `The outcome may not be saved, so give it again. ${error.message}` : undefined,
  };
}

const CHOICES = [
  ["deviant", "Deviant", "The alarm was right"],
  ["normal", "Normal", "It was a false alarm"],
] as const;

export function OutcomeButtons({ alarm, outcomes }: { alarm: ShownAlarm; outcomes: Outcomes }): ReactElement {
  return (
    <fieldset className="outcome" aria-label="Outcome">
      {CHOICES.map(([outcome, name, meaning]) => {
        const isGiven = alarm.outcome === outcome;
        const choose = oneClick(() => outcomes.record([alarm], isGiven ? null : outcome));
        return (
          <button
            key={outcome}
            type="button"
            className={outcome}
            aria-pressed={isGiven}
            title={isGiven ? "Take this outcome back" : meaning}
            onClick={(event) => {
              // A click on the row would open its case.
              event.stopPropagation();
              choose(event);
            }}
          >
            {isGiven && <span aria-hidden>✓ </span>}
            {name}
          </button>
        );
      })}
    </fieldset>
  );
}
