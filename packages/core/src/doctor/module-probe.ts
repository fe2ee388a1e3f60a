import type { Probe } from "./probe.js";

/**
 * A probe for a plugin that is an ES module. `script` plays the agent: it runs in Node, with the
 * plugin's exports as `plugin`, the sample's id as `sessionId`, and top-level `await`.
 *
 * @example moduleProbe("await (await plugin.default()).onSession({ id: sessionId });")
 */
export function moduleProbe(script: string): Probe {
  // Loaded by content, because Node would go by the file's extension, which the agent chose.
  const program = `
    import { readFileSync } from "node:fs";
    const [, path, sessionId] = process.argv;
    const plugin = await import("data:text/javascript;base64," + readFileSync(path, "base64"));
    ${script}`;
  return ({ path, sessionId }) => ({
    argv: [process.execPath, "--input-type=module", "--eval", program, path, sessionId],
  });
}
