import fc from "fast-check";
import { expect, test } from "vitest";
import { TextIndex } from "../../src/core/tables/text-index.ts";

test("an index finds what a Map finds, also when it is made from its plain form", () => {
  const texts = fc.array(fc.string({ maxLength: 2 }), { maxLength: 80, size: "max" });
  fc.assert(
    fc.property(texts, texts, (listed, others) => {
      const [index, places] = [new TextIndex(listed), new Map(listed.map((text, at) => [text, at]))];
      const wanted = [...listed, ...others];
      for (const one of [index, new TextIndex(listed, structuredClone(index.plain))])
        expect(wanted.map((text) => one.get(text))).toEqual(wanted.map((text) => places.get(text)));
    }),
  );
});
