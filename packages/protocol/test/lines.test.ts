import { LINE_TOO_LONG, LineSplitter, MAX_REQUEST_BYTES } from "@nagi/protocol";
import fc from "fast-check";
import { expect, it } from "vitest";

it("yields the same lines wherever the chunks are cut, even inside a character", () => {
  const bytes = Buffer.from(`凪🌊\r\n\n${"x".repeat(30)}\n{"a":1}\nlast`);
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const splitter = new LineSplitter(16);
      const edges = [0, ...cuts.sort((a, b) => a - b)];
      const lines = edges.flatMap((at, i) => splitter.push(bytes.subarray(at, edges[i + 1])));
      expect([...lines, ...splitter.end()]).toEqual(["凪🌊", LINE_TOO_LONG, '{"a":1}', "last"]);
    }),
    { seed: 16 },
  );
});

it("takes a line of exactly the limit, and refuses one byte more before its end comes", () => {
  const splitter = new LineSplitter();
  const full = "x".repeat(MAX_REQUEST_BYTES);
  expect(splitter.push(Buffer.from(`${full}\n`))).toEqual([full]);
  expect(splitter.midLine).toBe(false);
  expect(splitter.push(Buffer.from(`${full}x`))).toEqual([LINE_TOO_LONG]);
  expect(splitter.midLine).toBe(true);
});
