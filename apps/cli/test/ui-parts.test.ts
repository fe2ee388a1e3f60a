import { describePrefix } from "@nagi/server/config";
import fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { timeSince } from "../src/output/time.js";
import { alertSequence } from "../src/ui/alerts.js";
import { drawRow } from "../src/ui/attach/key-bar.js";
import { PaneOutput } from "../src/ui/attach/pane-output.js";
import { PrefixReader } from "../src/ui/attach/prefix-reader.js";
import { readStyledText } from "../src/ui/dashboard/styled-text.js";
import { TextField } from "../src/ui/draw/text-field.js";
import { clipStart, fit, paragraph, span, tilde } from "../src/ui/text.js";
import { emulator } from "./user.js";

const plain = (line) => line.map(({ text }) => text).join("");

describe("text", () => {
  const pieces = [
    "a",
    " ",
    "日",
    "🎉",
    "👩‍💻",
    "e\u0301",
    "❤️",
    "─",
    "\x1b[31m",
    "\n",
    "\u202e",
    "\u200b",
  ];
  const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));

  it("fits any text to exactly its width, with nothing that a terminal acts on", () => {
    const property = fc.property(text, text, fc.nat(20), (a, b, width) => {
      const shown = plain(fit([span(a), span(b)], width));
      expect(stringWidth(shown)).toBe(width);
      expect(shown).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(clipStart(span(a), width + 1).width).toBeLessThanOrEqual(width + 1);
    });
    fc.assert(property, { seed: 1 });
  });

  it("wraps at spaces, and inside a word that is too long", () => {
    expect(paragraph("ab cd 日本語日本語", 9).map(plain)).toEqual([" ab cd", " 日本語", " 日本語"]);
  });

  it("shortens only the home directory itself", () => {
    expect(tilde("/h/me/x (/h/me) /h/meg /x/h/me/y /h/me", "/h/me")).toBe(
      "~/x (~) /h/meg /x/h/me/y ~",
    );
  });

  it("gives a time in three cells", () => {
    const times = [-5, 59, 60, 3600, 200_000].map((seconds) => timeSince(0, seconds * 1000));
    expect(times).toEqual(["0s", "59s", "1m", "1h", "2d"]);
  });

  it("edits by whole characters", () => {
    const field = new TextField("a👩‍💻b");
    for (const name of ["left", "backspace", "home", "delete"])
      field.press({ name, text: "", raw: "" });
    expect(field.text).toBe("b");
  });

  it.each([
    ["line", 4096],
    ["lines", 150_000],
  ] as const)("fills a field of %s up to %d characters", (holds, most) => {
    const field = new TextField("x".repeat(most - 1), holds);
    field.press({ name: "a", text: "a" });
    expect(() => field.press({ name: "b", text: "b" })).toThrow("too long");
    expect(field.text).toHaveLength(most);
  });

  it("keeps a screen's styles across rows, and drops its other sequences", () => {
    const [first, second] = readStyledText(
      "\x1b[1;38;2;1;2;255ma\x1b]8;;http://x\x1b\\b\nc\x1b[0;44md\x1b[2J",
    );
    expect(plain(first)).toBe("ab");
    expect(second).toMatchObject([
      { text: "c", bold: true, color: "#0102ff" },
      { text: "d\ufffd[2J", background: 4 },
    ]);
  });
});

describe("the prefix", () => {
  const read = (prefix, ...inputs) => {
    const reader = new PrefixReader(describePrefix(prefix));
    return inputs.flatMap((input) => reader.read(input));
  };

  it.each([
    ["ctrl+space", "\0d"],
    ["ctrl+space", "\x1b[32;5u\x1b[100u"],
    ["ctrl+space", "\x1b[32;133:1u\x1b[100;129u"],
    ["ctrl+A", "\x1b[27;5;97~d"],
    ["alt+n", "\x1bnd"],
    ["f12", "\x1b[24~d"],
  ])("%s is known as %j", (prefix, input) => {
    expect(read(prefix, `x${input}y`)).toEqual([{ text: "x" }, { command: "d" }, { text: "y" }]);
  });

  it("waits through key releases and reports", () => {
    const between = "\x1b[32;5:3u\x1b[57442;1:3u\x1b[I\x1b[<35;1;1M";
    expect(read("ctrl+space", "\0", between, "d")).toEqual([{ text: between }, { command: "d" }]);
  });

  it("is sent on when pressed twice, or pasted", () => {
    expect(read("ctrl+a", "\x01\x01d")).toEqual([{ text: "\x01d" }]);
    const typed = read("ctrl+a", "\x1b[200~\x01d\x1b[2", "01~\x01d");
    expect(typed).toEqual([{ text: "\x1b[200~\x01d\x1b[2" }, { text: "01~" }, { command: "d" }]);
  });
});

describe("a pane above the key bar", () => {
  const moves = [
    ...["text", "日本", "\r\n", "\r\n\r\n\r\n", "x".repeat(30), "\x1b[J", "\x1b[2J", "\x1b[r"],
    ...[
      "\x1b[2;4r",
      "\x1b[2;99r\x1b[r",
      "\x1b[99;3H",
      "\x1b[H",
      "\x1b[2L",
      "\x1b[M",
      "\x1b[2S",
      "\x1bM",
    ],
    ...["\x1b7a\x1b[J\x1b8", "\x1b[?1049h", "\x1b[?1049h\x1b[?1049l", "\x1bc", "\x1b]2;title\x07"],
  ];

  it("looks as it would in a terminal one row shorter, however its output is cut", async () => {
    const script = fc.array(fc.constantFrom(...moves), { maxLength: 12 });
    const property = fc.asyncProperty(
      script,
      fc.integer({ min: 1, max: 9 }),
      async (parts, size) => {
        const [alone, shared] = [emulator(20, 5), emulator(20, 6)];
        const output = new PaneOutput(5);
        const stream = `\x1b[!p${parts.join("")}`;
        let sent = "";
        for (let at = 0; at < stream.length; at += size) {
          sent += output.pass(stream.slice(at, at + size));
          if (!output.damaged || output.cursorSaved) continue;
          sent += drawRow(fit([span("keys")], 20), 6);
          output.damaged = false;
        }
        if (output.damaged) sent += drawRow(fit([span("keys")], 20), 6);
        await Promise.all([alone.write(stream), shared.write(sent)]);
        expect(shared.lines()).toEqual([...alone.lines(), "keys"]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it("keeps a saved cursor safe while the program returns to it", () => {
    const output = new PaneOutput(5);
    const savedAfter = (text) => output.pass(text) && output.cursorSaved;
    const steps = ["\x1b7a", "\x1b8", "\x1b[Jb", "\x1b8\x1b[Jc", "\x1b8\x1b[H\x1b[J"];
    expect(steps.map(savedAfter)).toEqual([true, false, true, true, false]);
  });
});

describe("a terminal notification", () => {
  const facts = { title: "4;a\x07 is done", body: "b\x1b\\", bell: false, terminal: true };

  it.each([
    [{}, "\x1b]9;Nagi: 4;a� is done (b�\\)\x1b\\"],
    [{ TERM: "xterm-kitty" }, "\x1b]99;;4;a� is done (b�\\)\x1b\\"],
    [{ TERM: "foot" }, "\x1b]777;notify;4,a� is done;b�\\\x1b\\"],
    [{ TMUX: "x" }, "\x1bPtmux;\x1b\x1b]9;Nagi: 4;a� is done (b�\\)\x1b\x1b\\\x1b\\"],
  ])("suits %j, and its text stays text", (env, expected) => {
    expect(alertSequence(facts, env)).toBe(expected);
  });

  it("follows the settings", () => {
    expect(alertSequence({ ...facts, terminal: false }, {})).toBe("");
    expect(alertSequence({ ...facts, terminal: false, bell: true }, {})).toBe("\x07");
  });
});
