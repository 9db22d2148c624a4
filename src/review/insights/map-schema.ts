import * as z from "zod";

const shares = { deviant: z.number(), normal: z.number() };

const drawing = z.object({
  hidden: z.int().describe("Activities that are left out"),
  nodes: z.array(z.object({ activity: z.string(), ...shares })),
  edges: z.array(z.object({ from: z.int(), to: z.int(), ...shares })).describe("-1 is the start, and -2 the end"),
});

export const map = drawing.extend({
  ...shares,
  levels: z.array(drawing).describe("The same map at each level of detail, the least first"),
});

export type Drawing = z.infer<typeof drawing>;
export type ProcessMap = z.infer<typeof map>;
