import { expect, test } from "vitest";
import { readLog } from "../../src/index.ts";
import { file } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";

// The same three events, with the headers and time spellings that each tool exports.
const EXPORTS = {
  pm4py: `,concept:name,org:resource,start_timestamp,time:timestamp,case:concept:name,@@index,@@case_index
0,Order,ann,2024-03-01 09:00:00+01:00,2024-03-01 10:00:00+01:00,1,0,0
1,Pay,bob,2024-03-01 09:30:00+01:00,2024-03-01 10:00:00+01:00,1,1,0
2,Order,ann,2024-03-02 09:00:00+01:00,2024-03-02 10:00:00+01:00,2,2,1`,
  Disco: `Case ID,Activity,Resource,Start Timestamp,Complete Timestamp,Variant,Variant index
1,Order,ann,2024/03/01 08:00:00.000,2024/03/01 09:00:00.000,Variant 1,1
1,Pay,bob,2024/03/01 08:30:00.000,2024/03/01 09:00:00.000,Variant 1,1
2,Order,ann,2024/03/02 08:00:00.000,2024/03/02 09:00:00.000,Variant 2,2`,
  ProM: `"case","event","startTime","completeTime","org:resource"
"1","Order","2024/03/01 08:00:00.000","2024/03/01 09:00:00.000","ann"
"1","Pay","2024/03/01 08:30:00.000","2024/03/01 09:00:00.000","bob"
"2","Order","2024/03/02 08:00:00.000","2024/03/02 09:00:00.000","ann"`,
  Celonis: `_CASE_KEY;ACTIVITY_EN;EVENTTIME;_SORTING;USER_NAME
1;Pay;2024-03-01 09:00:00.000;20;bob
1;Order;2024-03-01 09:00:00.000;3;ann
2;Order;2024-03-02 09:00:00.000;3;ann`,
  Apromore: `Case_ID,Activity,Start_Time,End_Time,Resource
1,Order,2024-03-01T08:00:00.000,2024-03-01T09:00:00.000,ann
1,Pay,2024-03-01T08:30:00.000,2024-03-01T09:00:00.000,bob
2,Order,2024-03-02T08:00:00.000,2024-03-02T09:00:00.000,ann`,
};

test.each(Object.keys(EXPORTS))(
  "an export of %s loads without options, and its own numbering is no feature",
  async (tool) => {
    const log = await readLog(file(EXPORTS[tool]));
    const { resourceColumn } = log.layout;
    expect(eventsOf(log).map((event) => [event.case, event.activity, event.time, event[resourceColumn]])).toEqual([
      ["1", "Order", "2024-03-01T09:00:00.000Z", "ann"],
      ["1", "Pay", "2024-03-01T09:00:00.000Z", "bob"],
      ["2", "Order", "2024-03-02T09:00:00.000Z", "ann"],
    ]);
    expect(log.began && (log.time[1] - log.began[1]) / 60_000).toBe(tool === "Celonis" ? undefined : 30);
    expect(log.attributes.filter(({ type }) => type !== "id").map(({ name }) => name)).toEqual([resourceColumn]);
    expect(log.notices).toEqual([]);
  },
);
