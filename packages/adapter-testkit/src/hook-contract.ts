import { rmSync } from "node:fs";
import type { Environment, EventTable, IntegrationAdapter } from "@nagi/core";
import { sampleEvent } from "@nagi/core/host";
import { expect, it } from "vitest";
import { installHook, WAYS } from "./installed-hook.js";
import { recordingSocket, summarise } from "./recording-socket.js";
import { type CommandResult, HARMLESS, runCommand } from "./run-command.js";
import { scratchHome } from "./scratch-home.js";

/** More than a pipe holds, so that a hook that does not read its input is found out. */
const LONG_TEXT = "x".repeat(1 << 20);

/** The part of the contract for adapters with a shell hook. */
export function describeHookContract(adapter: IntegrationAdapter, table: EventTable): void {
  const { name: event = "", payload, env: sampleEnv } = sampleEvent(table, "abc-123") ?? {};

  it.each(WAYS)("reports its session through the %s, whatever the home is called", async (way) => {
    const hook = await installHook(adapter, { way, home: scratchHome({}, "it's a $HOME é") });
    const [report] = await hook.fire({ ...payload, filler: LONG_TEXT }, sampleEnv, event);
    expect(report).toMatchObject({
      method: "pane.report_agent_session",
      params: {
        pane_id: "w1:p1",
        source: `nagi:${adapter.id}`,
        agent: adapter.id,
        agent_session_id: "abc-123",
      },
    });
  });

  it("is silent and harmless when anything is amiss", async () => {
    const home = scratchHome();
    const [command = ""] = (await installHook(adapter, { home })).commands(event);
    const host = await recordingSocket();
    const hung = await recordingSocket({ hang: true });
    const long = JSON.stringify({ ...payload, filler: LONG_TEXT });
    const run = (env: Environment, input = long): Promise<CommandResult> =>
      runCommand(["/bin/sh", "-c", command], { env: { ...home.env, ...env }, input });

    expect(await run({}), "outside a pane").toEqual(HARMLESS);
    expect(await run({ ...host.env, NAGI_ENV: undefined }), "no NAGI_ENV").toEqual(HARMLESS);
    expect(await run({ ...host.env, NAGI_SOCKET_PATH: home.path("none") }), "no server").toEqual(
      HARMLESS,
    );
    expect(await run(hung.env), "a hung server").toEqual(HARMLESS);
    expect(await run(host.env, "{ not json"), "a bad payload").toEqual(HARMLESS);
    rmSync((await adapter.status(home)).path);
    expect(await run(host.env), "a deleted script").toEqual(HARMLESS);
    await host.settled();
    expect(summarise(host.reports)).toEqual([]);
  });
}
