import { isIntegrationError, readJson, readToml, readYaml, valueAt } from "@nagi/core";
import fc from "fast-check";
import { describe, expect, inject, test } from "vitest";
import {
  COMMAND,
  enabledPlugin,
  featureFlag,
  groupHooks,
  hookTables,
  install,
  keepsEveryByte,
  planOf,
  uninstall,
} from "./config-changes.js";
import { jsonLayouts, tomlLayouts, yamlLayouts } from "./config-layouts.js";

const numRuns = Number(process.env.NAGI_PROPERTY_RUNS ?? (inject("quick") ? 100 : 300));
const runs = { seed: 20, numRuns };

const formats = [
  {
    name: "JSON hooks",
    layouts: jsonLayouts,
    change: groupHooks({ events: ["Start", "Stop"] }),
    read: readJson,
    list: ["hooks", "Stop"],
    ours: { hooks: [{ command: COMMAND }] },
  },
  {
    name: "TOML hooks",
    layouts: tomlLayouts,
    change: hookTables(["Start", "Stop"]),
    read: readToml,
    list: ["hooks"],
    ours: { event: "Stop", command: COMMAND },
  },
  {
    name: "a YAML list item",
    layouts: yamlLayouts,
    change: enabledPlugin,
    read: readYaml,
    list: ["plugins", "enabled"],
    ours: "nagi",
  },
];

const DAMAGE = [..."{}[],:\"'#-=&*|\\ \t\n\r", "", "//", "/*", "null", "\n  ", "é", "? ", "!!"];

/** Layouts with a few characters replaced, added or dropped. */
function mutated(layouts) {
  const mutation = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom(...DAMAGE));
  return fc.tuple(layouts, fc.array(mutation, { minLength: 1, maxLength: 3 })).map(([text, all]) =>
    all.reduce((result, [position, length, damage]) => {
      const at = position % (result.length + 1);
      return result.slice(0, at) + damage + result.slice(at + length);
    }, text),
  );
}

/** The result of `edit`, or `undefined` for a refusal. Any other error fails the test. */
function unlessRefused(edit) {
  try {
    return edit();
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    expect(error.message).toContain("/f");
    return undefined;
  }
}

describe.each(formats)("$name", ({ layouts, change, read, list, ours }) => {
  test("install adds ours last and once, and uninstall gives back the original bytes", () => {
    const property = fc.property(layouts, (original) => {
      const installed = install(change, original);
      expect(valueAt(read(planOf(installed), "f"), list).at(-1)).toEqual(ours);
      expect(keepsEveryByte(original, installed)).toBe(true);
      expect(install(change, installed)).toBe(installed);
      expect(uninstall(change, installed)).toBe(original);
    });
    fc.assert(property, runs);
  });

  test("a damaged file is refused, or edited with every foreign byte kept", () => {
    const property = fc.property(mutated(layouts), (original) => {
      const installed = unlessRefused(() => install(change, original));
      if (installed === undefined) return;
      // A written-out null is the one value that an install replaces.
      expect(keepsEveryByte(original.replaceAll("null", ""), installed)).toBe(true);
      expect(install(change, installed)).toBe(installed);
      expect(keepsEveryByte(uninstall(change, installed), installed)).toBe(true);
    });
    fc.assert(property, runs);
  });

  test("a file damaged after the install is refused, or loses nothing to a reinstall", () => {
    const property = fc.property(mutated(layouts.map((text) => install(change, text))), (text) => {
      const comments = (content) =>
        content.match(/(?<=\s)(# (note|below|inner)|\/\/ [bc])/g)?.length;
      for (const edit of [install, uninstall]) {
        const result = unlessRefused(() => edit(change, text));
        if (result !== undefined) expect(comments(` ${result}`)).toBe(comments(` ${text}`));
      }
    });
    fc.assert(property, runs);
  });
});

describe("a TOML key", () => {
  test("is set in every form of table, with every other byte kept", () => {
    const property = fc.property(tomlLayouts, (original) => {
      const installed = install(featureFlag, original);
      expect(valueAt(readToml(planOf(installed), "f"), ["features", "hooks"])).toBe(true);
      expect(keepsEveryByte(original, installed)).toBe(true);
      expect(install(featureFlag, installed)).toBe(installed);
    });
    fc.assert(property, runs);
  });

  test("in a damaged file is refused, or set with every other byte kept", () => {
    const property = fc.property(mutated(tomlLayouts), (original) => {
      const installed = unlessRefused(() => install(featureFlag, original));
      if (installed !== undefined) expect(keepsEveryByte(original, installed)).toBe(true);
    });
    fc.assert(property, runs);
  });
});
