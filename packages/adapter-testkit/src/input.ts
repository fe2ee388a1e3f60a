import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { IntegrationAdapter, Screen, ScreenQuestion } from "@nagi/core";
import { findInputFault, readPromptBox, readQuestion } from "@nagi/core/host";
import { describe, expect, it } from "vitest";
import { expectLinearTime } from "./hostile-screens.js";
import { readScreens } from "./screens.js";

/**
 * Tests an adapter's `input` on the saved screens in a folder. What it reads from them must equal
 * the folder's `readings.snap`, which `vitest -u` writes for you to check. Every blocked screen
 * must give a question, unless its name matches `unreadable`. A screen named `X-moved` is the
 * dialog of `X` with another option highlighted, and must ask the same.
 */
export function describeInput(
  { screen: rules = [], input = {} }: Pick<IntegrationAdapter, "screen" | "input">,
  folder: string | URL,
  unreadable?: RegExp,
): void {
  const fixtures = readScreens(folder);
  const question = (screen: Screen): ScreenQuestion | undefined =>
    readQuestion(rules, input.dialogs ?? [], screen);
  const box = (screen: Screen): string =>
    input.promptBoxes ? readPromptBox(rules, input.promptBoxes, screen) : "unknown";

  describe("input facts", () => {
    it("are well formed", () => {
      expect(findInputFault(input)).toBeUndefined();
    });

    it("read the saved screens as recorded", async () => {
      const readings = fixtures.map(
        (screen) => `${screen.name}: ${box(screen)}\n${describeQuestion(question(screen))}`,
      );
      const directory = folder instanceof URL ? fileURLToPath(folder) : folder;
      await expect(readings.join("")).toMatchFileSnapshot(join(directory, "readings.snap"));
    });

    it("find a question on blocked screens only, and no prompt box there", () => {
      for (const screen of fixtures) {
        const { name, state } = screen;
        const asks = state === "blocked" && !unreadable?.test(name);
        expect(question(screen) !== undefined, name).toBe(asks);
        if (state === "blocked") expect(["absent", "unknown"], name).toContain(box(screen));
      }
    });

    for (const moved of fixtures.filter(({ name }) => name.endsWith("-moved"))) {
      it(`read the same question in ${moved.name}`, () => {
        const before = fixtures.find(({ name }) => `${name}-moved` === moved.name);
        const [first, second] = [before && question(before), question(moved)].map((asked) => [
          asked?.text,
          asked?.options.map(({ label }) => label),
        ]);
        expect(second).toEqual(first);
      });
    }

    it("read the same however a screen is padded", () => {
      for (const screen of fixtures) {
        const padded = { ...screen, text: `${screen.text}\n\n\n`.replaceAll("\n", "   \r\n") };
        expect(question(padded), screen.name).toEqual(question(screen));
        expect(box(padded), screen.name).toBe(box(screen));
      }
    });

    it("take linear time on hostile screens", () => {
      // With no rules, every screen reaches the patterns.
      expectLinearTime(fixtures, (screen) => [
        readQuestion([], input.dialogs ?? [], screen),
        readPromptBox([], input.promptBoxes ?? [], screen),
      ]);
    });
  });
}

function describeQuestion(question: ScreenQuestion | undefined): string {
  if (!question) return "";
  const { summary, text, options, denyKeys, endsDenial, truncated } = question;
  const rows = [
    `summary: ${summary}`,
    ...text.split("\n").map((row) => `| ${row}`.trimEnd()),
    ...options.map(({ key, label, description, keys }) =>
      [`${key}. ${label}`, description && `// ${description}`, keys && `<${keys.join(" ")}>`]
        .filter(Boolean)
        .join(" "),
    ),
    ...(denyKeys ? [`deny <${denyKeys.join(" ")}>`] : []),
    ...(endsDenial ? ["ends a denial"] : []),
    ...(truncated ? ["truncated"] : []),
  ];
  return rows.map((row) => `    ${row}\n`).join("");
}
