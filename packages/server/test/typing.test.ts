import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ENGINES, itWithPrograms, refusal, runningHost, scratchHost } from "./server-harness.js";

const guarded = (host, pane_id, text, target) =>
  host.call("pane.send_input", { pane_id, text, keys: ["enter"], guard: { target } });

async function named(host, name, argv = ["drawn"]) {
  const { agent } = await host.call("agent.start", { name, argv, cwd: host.home });
  await host.becomes(agent.pane_id, { agent_status: "idle" });
  return agent.pane_id;
}

async function quit(host, paneId) {
  await host.run(paneId, "exit");
  await host.shows(paneId, "ready>");
}

describe.each(ENGINES)("guarded input under the %s engine", (engine) => {
  it.each(["drawn", "hooked"])("is refused at a dialog of %s, and types nothing", async (agent) => {
    const host = await runningHost(engine);
    const { paneId } = await host.agent(agent, { cwd: host.home });
    // With a report in force the screen gives no state, and must still be read for this.
    if (agent === "hooked") await host.report(paneId, agent, "working");
    await guarded(host, paneId, "show 'Allow it?'");
    await host.shows(paneId, "Allow it?");
    expect(await refusal(guarded(host, paneId, "touch stray"))).toBe("agent_takes_no_text");

    for (const text of ["y", "🙂", "", undefined]) await guarded(host, paneId, text);
    await host.run(paneId, "echo raw");
    await host.shows(paneId, /\by\b.*not found.*raw/s);
    expect(existsSync(join(host.home, "stray"))).toBe(false);
  });

  it("is refused by the name of an agent that has left, also after a restart", async () => {
    const host = await runningHost(engine);
    const paneId = await named(host, "blog");
    await guarded(host, paneId, "show 'at rest again'", "blog");
    await quit(host, paneId);
    const stray = () => guarded(host, paneId, "touch stray", "blog");
    await expect(stray()).rejects.toThrow(
      `has left, so nothing was typed. To type into its shell, name the pane: ${paneId}`,
    );
    await host.restart();
    expect(await refusal(stray())).toBe("agent_not_running");

    await guarded(host, paneId, "echo $((6 * 7))", paneId);
    await host.shows(paneId, "42");
    expect(existsSync(join(host.home, "stray"))).toBe(false);

    await host.run(paneId, "drawn");
    await host.shows(paneId, "at rest");
    expect(await refusal(guarded(host, paneId, "true", "blog"))).toBe("accepted");
  });
});

describe("guarded input", () => {
  itWithPrograms(
    "reaches a shell that shows a dialog's words, and a named program that is no agent",
    async () => {
      const host = await runningHost();
      const { agent } = await host.call("agent.start", {
        name: "job",
        argv: ["echo", "Allow it?"],
      });
      await host.shows(agent.pane_id, /Allow it\?.*ready>/s);
      expect(await refusal(guarded(host, agent.pane_id, "true", "job"))).toBe("accepted");
    },
  );

  itWithPrograms("is refused by the name of an agent that failed as it started", async () => {
    const host = await runningHost();
    writeFileSync(join(host.home, "fail"), "");
    const { agent } = await host.call("agent.start", { name: "blog", argv: ["drawn"] });
    await host.shows(agent.pane_id, "ready>");
    const answer = () => refusal(guarded(host, agent.pane_id, "true", "blog"));
    await expect.poll(answer).toBe("agent_not_running");
  });

  it("is refused by any name of a suspended agent, which keeps its name", async () => {
    const host = await runningHost();
    const paneId = await named(host, "blog");
    await quit(host, paneId);
    await host.run(paneId, "drawn");
    await host.becomes(paneId, { agent: "drawn" });
    await host.call("pane.send_keys", { pane_id: paneId, keys: ["ctrl+z"] });
    await host.shows(paneId, "Stopped");
    for (const target of ["blog", "drawn"]) {
      await expect(guarded(host, paneId, "true", target)).rejects.toThrow("is suspended");
    }
    expect(await refusal(named(host, "blog"))).toBe("agent_name_taken");
    expect(await refusal(guarded(host, paneId, "true", paneId))).toBe("accepted");
  });

  it("takes a label for the agent's name, until the shell is labelled", async () => {
    const host = await runningHost();
    const { paneId } = await host.agent("drawn");
    const rename = () => host.call("pane.rename", { pane_id: paneId, label: "docs" });
    await rename();
    await quit(host, paneId);
    expect(await refusal(guarded(host, paneId, "true", "docs"))).toBe("agent_not_running");
    await rename();
    expect(await refusal(guarded(host, paneId, "true", "docs"))).toBe("accepted");
  });

  it("believes an integration's blocked only where no rule knows the screen", async () => {
    const host = await runningHost();
    const { paneId } = await host.agent("hooked");
    await host.report(paneId, "hooked", "blocked");
    await guarded(host, paneId, "show 'a new kind of dialog'");
    await host.shows(paneId, "a new kind");
    expect(await refusal(guarded(host, paneId, "true"))).toBe("agent_takes_no_text");
  });

  it("follows the user's rules on what takes text", async () => {
    const host = scratchHost();
    const folder = join(host.paths.configDir, "agent-detection");
    mkdirSync(folder);
    writeFileSync(
      join(folder, "drawn.toml"),
      `rules = [
        { id = "field", state = "blocked", contains = "name?", modal = false },
        { id = "rest", state = "idle", contains = "at rest", modal = { contains = "menu" } },
      ]`,
    );
    await host.start();
    const { paneId } = await host.agent("drawn");
    await guarded(host, paneId, "show 'Name?'");
    await host.becomes(paneId, { agent_status: "blocked" });
    await guarded(host, paneId, "show 'at rest, with a menu'");
    await host.shows(paneId, "with a menu");
    expect(await refusal(guarded(host, paneId, "true"))).toBe("agent_takes_no_text");
  });
});

it("agent.start takes the name of an agent that has left, unless the start fails", async () => {
  const host = await runningHost();
  const first = await named(host, "blog");
  await quit(host, first);
  const start = (more) => host.call("agent.start", { name: "blog", argv: ["drawn"], ...more });
  const updates = await host.follow({ type: "pane.updated" });
  expect(await refusal(start({ cwd: "/no/such/place" }))).toBe("invalid_cwd");
  await expect
    .poll(() => new Set(updates.map(({ data }) => data.pane.name)))
    .toEqual(new Set(["blog"]));
  expect((await host.pane("blog")).pane_id).toBe(first);

  const outcomes = await Promise.all([refusal(start()), refusal(start())]);
  expect(outcomes.sort()).toEqual(["accepted", "agent_name_taken"]);
  expect((await host.pane("blog")).pane_id).not.toBe(first);
  expect((await host.pane(first)).name).toBeUndefined();
});
