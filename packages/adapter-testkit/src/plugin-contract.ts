import type { Environment, IntegrationAdapter } from "@nagi/core";
import { describe, expect, it } from "vitest";
import { recordingSocket } from "./recording-socket.js";
import type { PluginRun } from "./run-plugin.js";
import { scratchHome } from "./scratch-home.js";

/** Installs into a home that lasts for the running test, and returns the plugin's path. */
export async function installPlugin(adapter: IntegrationAdapter): Promise<string> {
  const home = scratchHome();
  await adapter.install({ ...home, createDir: true });
  return (await adapter.status(home)).path;
}

/**
 * Tests that a plugin is silent and lets its agent exit, whatever the state of the server.
 * @param runTurn Runs a turn through the installed plugin, with `env` over the pane's variables.
 */
export function describeHarmlessPlugin(runTurn: (env?: Environment) => Promise<PluginRun>): void {
  async function expectSilence(env: Environment): Promise<void> {
    const { reports, output, exitCode } = await runTurn(env);
    expect({ reports: reports.flat(), output, exitCode }).toEqual({
      reports: [],
      output: "",
      exitCode: 0,
    });
  }

  describe("the installed plugin", () => {
    it("reports inside a pane, and prints nothing", async () => {
      const { reports, output, exitCode } = await runTurn();
      expect(reports.flat()).not.toEqual([]);
      expect({ output, exitCode }).toEqual({ output: "", exitCode: 0 });
    });

    it.each(["NAGI_ENV", "NAGI_PANE_ID", "NAGI_SOCKET_PATH"])("does nothing without %s", (name) =>
      expectSilence({ [name]: undefined }),
    );

    it("is harmless with no server", async () => {
      await expectSilence({ NAGI_SOCKET_PATH: scratchHome().path("none") });
    });

    it("is harmless with a server that never answers", async () => {
      await expectSilence((await recordingSocket({ hang: true })).env);
    });
  });
}
