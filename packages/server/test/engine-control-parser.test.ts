import fc from "fast-check";
import { expect, test } from "vitest";
import { ControlParser } from "../src/terminals/tmux/control-parser.js";

const SEEDED = { seed: 7, numRuns: 500 };
const cuts = fc.array(fc.nat(60));

function parseInPieces(bytes, sizes) {
  const parser = new ControlParser();
  const messages = [];
  let rest = bytes;
  for (const size of [...sizes, bytes.length]) {
    messages.push(...parser.push(rest.subarray(0, size)));
    rest = rest.subarray(size);
  }
  return messages;
}

const screenLine = fc.oneof(
  fc.string({ unit: "grapheme" }).filter((text) => !text.includes("\n")),
  fc.constantFrom(
    "%end 1 1 1",
    "%error 1 1 1",
    "%begin 1 1 1",
    "%exit",
    "%extended-output %1 0 : x",
  ),
);
const message = fc.oneof(
  fc.record({
    type: fc.constantFrom("reply", "aside"),
    ok: fc.boolean(),
    lines: fc.array(screenLine),
  }),
  fc.record({ type: fc.constant("output"), pane: fc.nat().map((n) => `%${n}`), data: fc.string() }),
  fc.record({
    type: fc.constant("notification"),
    name: fc.constantFrom("pause", "window-add"),
    argument: fc.string(),
  }),
);

function print(each, index) {
  if (each.type === "output") return `%extended-output ${each.pane} 12 : ${each.data}\n`;
  if (each.type === "notification") return `%${each.name} ${each.argument}\n`;
  const guard = `1700000000 ${index} ${each.type === "reply" ? 1 : 0}`;
  return [`%begin ${guard}`, ...each.lines, `%${each.ok ? "end" : "error"} ${guard}\n`].join("\n");
}

test("messages survive being cut anywhere, even when a screen imitates them", () => {
  const property = fc.property(fc.array(message), cuts, (messages, sizes) => {
    expect(parseInPieces(Buffer.from(messages.map(print).join("")), sizes)).toEqual(messages);
  });
  fc.assert(property, SEEDED);
});

test("noise parses the same however it is cut", () => {
  const token = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc
      .constantFrom("\n", "%", "%begin 1 1 1\n", "%end 1 1 1\n", "%extended-output %1 ", ": ")
      .map((text) => Buffer.from(text)),
  );
  const property = fc.property(fc.array(token, { maxLength: 40 }), cuts, (tokens, sizes) => {
    const bytes = Buffer.concat(tokens);
    expect(parseInPieces(bytes, sizes)).toEqual(parseInPieces(bytes, []));
  });
  fc.assert(property, SEEDED);
});

test("an endless line is cut short, and the next one is read", () => {
  const parser = new ControlParser();
  parser.push(Buffer.from("%pause "));
  for (let round = 0; round < 6; round++) parser.push(Buffer.alloc(1024 * 1024, "x"));
  const [long, next] = parser.push(Buffer.from("\n%exit\n"));
  expect(long.argument.length).toBeLessThan(4 * 1024 * 1024);
  expect(next).toEqual({ type: "notification", name: "exit", argument: "" });
});
