import { expect, test } from "vitest";
import { option, said } from "../../src/core/messages.ts";
import { inPageTerms, ON_THE_DATA_PAGE } from "../../web/common/terms.ts";

test("a page names an option by its field, or says that the command has it", () => {
  const wording = said`Set ${option("timeZone")} or ${option("charset", "gbk")}, or give ${option("closedBy", "Pay")}.`;
  expect(inPageTerms({ wording })).toBe(
    "Set “Time zone” or “Charset: gbk”, or give --closed-by Pay (on the command line).",
  );
  expect(inPageTerms({ wording: [option("ignore")] }, ON_THE_DATA_PAGE)).toBe("“Ignore” (on the Data page)");
});

test("a user's text that looks like a flag stays as it is", () => {
  expect(inPageTerms({ wording: ['There is no case "--sheet".'] })).toBe('There is no case "--sheet".');
});
