import fc from "fast-check";
import { expect, test } from "vitest";
import { foldsOf } from "../../web/case/folding.ts";

test("repeats of one step or of a block fold, and short ones do not", () => {
  const events = [..."ABBCDCDCDEEEEF"].map((activity) => ({ activity, time: null }));
  const rows = foldsOf(events, 0, events.length).map(
    (fold) => `${fold.to - fold.from}${fold.period ? `/${fold.period}` : ""}`,
  );
  expect(rows).toEqual(["1", "1", "1", "6/2", "4/1", "1"]);
});

test("any case takes at most 40 rows, and unfolds to each event once", () => {
  const step = fc.tuple(fc.constantFrom(..."ABCD"), fc.constantFrom(0, 0, 0, 1, 1, 50, 900));
  const unfolded = (events, from, to, isRepeat) => {
    const folds = foldsOf(events, from, to, isRepeat);
    expect(folds.length).toBeLessThanOrEqual(40);
    return folds.flatMap((fold) =>
      fold.kind === "event" ? fold.from : unfolded(events, fold.from, fold.to, fold.kind === "repeat"),
    );
  };
  const holds = (steps, copies) => {
    let time = 0;
    const events = steps.flatMap(([activity, wait]) => {
      time += wait;
      return Array.from({ length: activity === "A" ? copies : 1 }, () => ({ activity, time }));
    });
    expect(unfolded(events, 0, events.length, false)).toEqual([...events.keys()]);
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 1000, size: "max" }), fc.constantFrom(1, 2, 60), holds), {
    seed: 1,
    numRuns: 40,
  });
});
