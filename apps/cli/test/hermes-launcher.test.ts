import hermes from "@nagi/adapter-hermes";
import { expect, test } from "vitest";
import { keptFlags } from "../../../packages/server/src/conversations/kept-flags.js";
import { identifyAgent } from "../../../packages/server/src/process/identify-agent.js";

// Constructed: the real launcher's text is longer.
const TEXT = "import os, sys\nimport hermes_bootstrap\nsys.exit(main())\n";
const ARGV = ["/home/me/.hermes/bin/python3", "-I", "-c", TEXT, "chat", "-p", "work"];
const fromPs = ARGV.join(" ").replaceAll("\n", "\\012").split(" ");

test.each([
  ["Linux", { comm: "hermes", argv: ARGV }],
  ["macOS", { comm: "python3", argv: fromPs, argvIs: "split" }],
])("Hermes behind python3 -c keeps its profile on %s", (_, shown) => {
  const { agent, args } = identifyAgent([{ pid: 2, parentPid: 1, pgid: 2, ...shown }], [hermes]);
  const line = { args, split: "argvIs" in shown, directory: "/" };
  expect([agent, keptFlags(line, hermes.restore).flags]).toEqual(["hermes", ["-p", "work"]]);
});
