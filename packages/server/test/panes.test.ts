import { eventSchema, methods } from "@nagi/protocol";
import * as v from "valibot";
import { describe, expect, it } from "vitest";
import { ENGINES, itWithPrograms, refusal, runningHost, scratchHost } from "./server-harness.js";

describe.each(ENGINES)("on the %s engine", (engine) => {
  itWithPrograms("keeps each text with its keys when clients type at once", async () => {
    const host = await runningHost(engine);
    const pane = await host.shell({ argv: ["sh", "-c", "stty -echo; echo ready; cat"] });
    await host.shows(pane, "ready");
    const words = ["one", "two", "three", "four"];
    await Promise.all(words.map((word) => host.run(pane, word)));
    const lines = async () => (await host.text(pane)).split("\n").slice(1).sort();
    await expect.poll(lines).toEqual(words.toSorted());
  });

  itWithPrograms("finishes opening panes before it stops, and brings them back", async () => {
    const host = await runningHost(engine);
    await host.shell();
    const connection = host.client.connect();
    const opening = Array.from({ length: 6 }, () => refusal(host.shell()));
    const info = async () => (await connection.request("server.info", {})).server;
    while ((await info()).pane_count < 7);
    const { server } = host;
    await host.restart();
    expect(await Promise.all(opening)).toEqual(Array(6).fill("accepted"));
    expect((await host.call("pane.list")).panes).toHaveLength(7);
    expect(server.notices).toEqual([]);
  });

  it("creates, splits, renames, focuses and closes, with an event for each", async () => {
    const host = await runningHost(engine);
    const types = [
      "workspace.created",
      "workspace.closed",
      "pane.created",
      "pane.focused",
      "pane.closed",
    ];
    const events = await host.follow(...types.map((type) => ({ type })));
    const call = async (method, params) =>
      v.parse(methods[method].result, await host.call(method, params));
    const cwd = host.directory("it's a $HOME é");

    expect(await call("workspace.create", { cwd })).toMatchObject({
      workspace: { workspace_id: "w1", number: 1, label: "it's a $HOME é", pane_count: 1 },
      tab: { tab_id: "w1:t1" },
      root_pane: { pane_id: "w1:p1", cwd, focused: true, agent_status: "unknown" },
    });
    const { pane } = await call("pane.split", { direction: "right" });
    expect(pane).toMatchObject({ pane_id: "w1:p2", cwd, focused: false });
    expect((await call("pane.rename", { pane_id: "w1:p2", label: "a\x1b[2J" })).pane.label).toBe(
      "a[2J",
    );
    expect(
      (await call("workspace.rename", { workspace_id: "w1", label: "b" })).workspace.label,
    ).toBe("b");
    expect((await call("pane.focus", { pane_id: "w1:p2" })).pane.focused).toBe(true);
    await call("pane.close", { pane_id: "w1:p1" });
    expect((await call("pane.split", { direction: "down" })).pane.pane_id).toBe("w1:p3");
    await call("workspace.close", { workspace_id: "w1" });
    expect((await call("pane.list", {})).panes).toEqual([]);
    expect(await host.shell()).toBe("w2:p1");

    const heard = () =>
      events.map((each) => {
        const { event, data } = v.parse(eventSchema, each);
        return `${event} ${data.pane?.pane_id ?? data.pane_id ?? ""}`.trim();
      });
    await expect
      .poll(heard)
      .toEqual([
        "workspace_created",
        "pane_created w1:p1",
        "pane_created w1:p2",
        "pane_focused w1:p2",
        "pane_closed w1:p1",
        "pane_created w1:p3",
        "pane_closed w1:p2",
        "pane_focused w1:p3",
        "pane_closed w1:p3",
        "workspace_closed",
        "workspace_created",
        "pane_created w2:p1",
      ]);
  });

  itWithPrograms(
    "gives panes their own variables, and none that would mislead an agent",
    async () => {
      const host = scratchHost(engine);
      await host.start({ env: { ...host.env, DRAWN_CHILD: "1", NAGI_AGENT: "drawn" } });
      const pane = await host.shell({ env: { NAGI_PANE_ID: "w9:p9", MINE: "m" } });
      await host.run(
        pane,
        'echo "[$NAGI_ENV $NAGI_PANE_ID $NAGI_TAB_ID $MINE $DRAWN_SOLO $DRAWN_CHILD$NAGI_AGENT]"',
      );
      await host.shows(pane, "[1 w1:p1 w1:t1 m 1 ]");
      await host.run(
        pane,
        'test -d "$NAGI_DROP_DIR" -a -x "$NAGI_NODE" -a -S "$NAGI_SOCKET_PATH"; echo "=$?"',
      );
      await host.shows(pane, "=0");
    },
  );

  it("closes a pane whose shell exits, and fails its waiters", async () => {
    const host = await runningHost(engine);
    const pane_id = await host.shell();
    const events = await host.follow({ type: "pane.exited" }, { type: "pane.closed" });
    const match_event = { event: "pane_agent_status_changed", pane_id, agent_status: "done" };
    const waiting = refusal(host.call("events.wait", { match_event }));
    await host.run(pane_id, "exit 0");
    expect(await waiting).toBe("pane_not_found");
    await expect
      .poll(() => events.map(({ event }) => event))
      .toEqual(["pane_exited", "pane_closed"]);
  });

  it("starts an agent by name, and finds it by any target", async () => {
    const host = await runningHost(engine);
    const { agent } = await host.call("agent.start", { name: "one", argv: ["drawn", "$(x) y"] });
    await host.becomes(agent.pane_id, { agent: "drawn", agent_status: "idle" });
    expect(host.starts(agent.pane_id)[0].args).toBe("$(x) y");
    for (const target of ["one", "drawn", "drawn-code", agent.pane_id, agent.terminal_id]) {
      expect((await host.call("agent.get", { target })).agent.name).toBe("one");
    }
    await host.call("agent.start", { name: "two", argv: ["drawn"], tab_id: "w1:t1" });
    await host.becomes("w1:p2", { agent: "drawn" });
    expect(await refusal(host.call("agent.get", { target: "drawn" }))).toBe(
      "agent_target_ambiguous",
    );
    expect(await refusal(host.call("agent.start", { name: "one", argv: ["drawn"] }))).toBe(
      "agent_name_taken",
    );
  });
});

it("refuses bad requests with their own codes, and starts nothing", async () => {
  const host = await runningHost();
  const pane_id = await host.shell();
  const wait = { event: "pane_agent_status_changed", pane_id, agent_status: "done" };
  const cases = [
    ["workspace_not_found", "pane.list", { workspace_id: "w9" }],
    ["invalid_cwd", "workspace.create", { cwd: "/no/such/place" }],
    ["invalid_env", "workspace.create", { env: { "A=B": "c" } }],
    ["pane_start_failed", "agent.start", { name: "n", argv: ["no-such-program"] }],
    ["tab_not_found", "agent.start", { name: "n", argv: ["drawn"], tab_id: "w1:t2" }],
    ["invalid_key", "pane.send_input", { pane_id, text: "half-sent", keys: ["hyper+q"] }],
    ["invalid_agent", "pane.report_agent", { pane_id, source: "s", agent: " ", state: "idle" }],
    ["agent_not_found", "agent.get", { target: "nobody" }],
    ["agent_not_found", "agent.get", { target: pane_id }],
    ["agent_explain_unavailable", "agent.explain", { target: pane_id }],
    ["timeout", "events.wait", { match_event: wait, timeout_ms: 1 }],
    ["unsupported_event_wait_match", "events.wait", { match_event: { event: "pane_closed" } }],
    [
      "pane_not_found",
      "events.subscribe",
      { subscriptions: [{ type: "pane.agent_status_changed", pane_id: "x" }] },
    ],
  ];
  for (const [code, method, params] of cases) {
    expect([method, await refusal(host.call(method, params))]).toEqual([method, code]);
  }
  expect((await host.call("pane.list")).panes).toHaveLength(1);
  await host.run(pane_id, "echo $((6 * 7))");
  await host.shows(pane_id, "42");
  expect(await host.text(pane_id)).not.toContain("half-sent");
});

itWithPrograms(
  "streams a pane to an attached client, and counts it as seen until that leaves",
  async () => {
    const host = await runningHost();
    const { paneId: pane_id } = await host.agent("drawn");
    const connection = host.client.connect();
    await connection.request("pane.attach", { pane_id, cols: 70, rows: 20 });
    await connection.request("pane.resize", { pane_id, cols: 61, rows: 17 });
    await host.run(pane_id, "show thinking; stty size");
    await host.becomes(pane_id, { agent_status: "working" });
    await host.run(pane_id, "show 'at rest'");
    await host.becomes(pane_id, { agent_status: "idle" });

    let output = "";
    for await (const { data } of connection) {
      output += data.text;
      if (output.includes("17 61")) break;
    }
    connection.close();
    await host.run(pane_id, "show thinking");
    await host.becomes(pane_id, { agent_status: "working" });
    await host.run(pane_id, "show 'at rest'");
    await host.becomes(pane_id, { agent_status: "done" });
  },
);
