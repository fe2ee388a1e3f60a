import { describe, expect, it } from "vitest";
import { parseConfig } from "../src/config/index.js";
import { bounded, drawingFilter, fromHost } from "../src/hosts/untrusted.js";

describe("a host's pane", () => {
  const drawing = "\x1b[?1049h\x1b[2J\x1b[1;38:5:2mé─\x1b(B\x1b7\x1b[2 q\x1b[>1u\r\n\x1b8";
  const acting = [
    "\x1b]52;c;c2VjcmV0\x07",
    "\x1b]2;title\x1b\\",
    "\x1b_Gt=f;L2V0Yy9wYXNzd2Q=\x1b\\",
    "\x1bP$qm\x1b\\",
    "\x1bkname\x1b\\",
    "\x1b[21t",
    "\x1b[5i",
    "\x1b\x1b]0;\x07",
    "\x05\x07\x9d",
    `\x1b]1337;${"A".repeat(1000)}\x07`,
  ];

  it.each(acting)("draws, and cannot send %j, however that is cut", (sequence) => {
    const text = drawing + sequence + drawing;
    for (let at = 0; at <= text.length; at++) {
      const filter = drawingFilter();
      expect(filter(text.slice(0, at)) + filter(text.slice(at))).toBe(drawing + drawing);
    }
  });

  it("keeps only its colours when it is read", () => {
    const read = { pane_id: "w1:p1", text: "\x1b[31mred\x1b]52;c;eA==\x07\x1b[2J\nnext" };
    expect(fromHost("far", { read })).toEqual({
      read: { pane_id: "far/w1:p1", text: "\x1b[31mred\nnext" },
    });
  });
});

it("a host cannot pass for another, nor put a command in an id", () => {
  const pane = { pane_id: "w1:p1", terminal_id: "t1", host: "other", focused: true };
  expect(fromHost("far", pane)).toMatchObject({ host: "far", focused: false });
  expect(() => fromHost("far", { pane_id: "w1;reboot" })).toThrow();
  expect(() => fromHost("far", { question: { id: "$(reboot)" } })).toThrow();
});

it("a reason names panes by their host, and leaves paths alone", () => {
  const reason = "w1:pA and x3f9a1c4 are in /tmp/x3f9a1c4";
  expect(fromHost("far", { reason })).toEqual({
    reason: "far/w1:pA and far/x3f9a1c4 are in /tmp/x3f9a1c4",
  });
});

it("text that is made to slow a regular expression is cleaned like any other", () => {
  const text = ";#".repeat(1_000_000);
  expect(fromHost("far", [`\x1b${text}`, `\x1b]${text}`])).toEqual([text, `]${text}`]);
});

it("a long field is cut, and a long question is left out whole", () => {
  const long = "x".repeat(100_000);
  const question = { id: "q", text: long, options: [] };
  const agent = bounded({ name: long, tokens: { a: long }, question, answerable: true } as never);
  expect(agent).toEqual({ name: "x".repeat(500), tokens: { a: "x".repeat(500) } });
});

it.each([
  ['"-oProxyCommand=x" = ["ssh", "x"]', "must be named with"],
  ['far = "ssh far"', 'hosts.far must be a list of words, such as ["ssh", "NAME"]'],
  ["far = []", "hosts.far must be a list of words"],
])("config.toml refuses the host %s", (line, cause) => {
  expect(() => parseConfig(`[hosts]\n${line}\n`, "config.toml")).toThrow(cause);
});
