import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Screen, ScreenRule } from "@nagi/core";
import { classifyScreen, findRuleFault, usesProgress } from "@nagi/core/host";
import { describe, expect, it } from "vitest";
import { expectLinearTime } from "./hostile-screens.js";

const QUOTED_ROWS = 8;

/** A saved screen: `<state>-<what>.txt`, with its title in `.title` and its styles in `.ansi`. */
export interface ScreenFixture extends Screen {
  name: string;
  /** `idle`, `working`, `blocked`, or `hold` for a screen that must not end a turn at once. */
  state: string;
}

/** Reads every saved screen in a folder. */
export function readScreens(folder: string | URL): ScreenFixture[] {
  const directory = folder instanceof URL ? fileURLToPath(folder) : folder;
  const names = readdirSync(directory).filter((file) => file.endsWith(".txt"));
  return names.map((file) => {
    const name = file.slice(0, -".txt".length);
    const beside = (extension: string): string | undefined => {
      const path = join(directory, `${name}.${extension}`);
      return existsSync(path) ? readFileSync(path, "utf8") : undefined;
    };
    return {
      name,
      state: name.replace(/-.*/, ""),
      text: readFileSync(join(directory, file), "utf8"),
      title: beside("title")?.trim(),
      styled: beside("ansi"),
    };
  });
}

/** An idle screen with `{}` at the end of a row's indent, where a quotation's rows will go. */
export type QuotingScreens = Readonly<Record<string, string>>;

/**
 * Tests rules against the saved screens in a folder: each gives the state in its name with or
 * without its title, however it is padded, and below a quotation of any other. Each of
 * `quoting` must stay idle when it quotes the last rows of any saved screen.
 */
export function describeScreens(
  rules: readonly ScreenRule[],
  folder: string | URL,
  quoting: QuotingScreens = {},
): void {
  const fixtures = readScreens(folder);

  function expectState(screen: Screen, expected: string, what: string): void {
    const { state, hold, settleMs, matchedRule } = classifyScreen(rules, screen);
    const outcome = hold || (expected === "hold" && settleMs > 0) ? "hold" : state;
    const cause = matchedRule ? `by the rule "${matchedRule.id}"` : "with no rule matching";
    expect(outcome, `${what}, ${cause}`).toBe(expected);
  }

  describe("screen rules", () => {
    it("have screens to be tested on", () => {
      expect(fixtures).not.toEqual([]);
    });

    it("are valid", () => {
      expect(findRuleFault(rules)).toBeUndefined();
    });

    it("have unique ids and need no OSC progress", () => {
      expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
      expect(usesProgress(rules)).toBe(false);
    });

    for (const { name, state, text, title } of fixtures) {
      it(`read ${name}`, () => {
        const variants: Record<string, Screen> = {
          "as saved": { text, title },
          "with no title": { text },
          "with a custom title": { text, title: "Working: esc to cancel" },
          "padded, with CRLF": { text: `${text}\n\n\n`.replaceAll("\n", "   \r\n"), title },
        };
        for (const [variant, screen] of Object.entries(variants)) {
          expectState(screen, state, variant);
        }
      });
    }

    it("ignore other screens quoted further up", () => {
      for (const { name, state, text } of fixtures.filter(({ state }) => state !== "hold")) {
        for (const other of fixtures) {
          const screen = { text: `${other.text.replace(/^/gm, "      ")}\n${text}` };
          expectState(screen, state, `${name} below ${other.name}`);
        }
      }
    });

    for (const [place, template] of Object.entries(quoting)) {
      it(`stay idle when ${place} quotes a screen`, () => {
        for (const { name, text } of fixtures) {
          const rows = text.split("\n").filter((row) => row.trim() !== "");
          // Every cut, so that the quotation ends on each of the screen's last rows in turn.
          for (let end = rows.length; end > Math.max(0, rows.length - QUOTED_ROWS); end--) {
            const quotation = rows.slice(0, end).slice(-QUOTED_ROWS);
            const screen = template.replace(/^(.*)\{\}$/m, (_, indent: string) =>
              quotation.map((row) => indent + row).join("\n"),
            );
            const { state, matchedRule } = classifyScreen(rules, { text: screen });
            const fault = `The rule "${matchedRule?.id}" matches a quotation of ${name}:\n\n${screen}\n\nIts state`;
            expect(state, fault).toBe("idle");
          }
        }
      });
    }

    it("take linear time on hostile screens", () => {
      expectLinearTime(fixtures, (screen) => classifyScreen(rules, screen));
    });
  });
}

/** Tests that the saved screens whose names match `modal` take no text, and that all others do. */
export function describeModalScreens(
  rules: readonly ScreenRule[],
  folder: string | URL,
  modal: RegExp,
): void {
  it("screen rules tell which screens take no text", () => {
    const fixtures = readScreens(folder);
    const found = fixtures.filter((screen) => classifyScreen(rules, screen).modal);
    const names = fixtures.map(({ name }) => name);
    expect(found.map(({ name }) => name)).toEqual(names.filter((name) => modal.test(name)));
  });
}
