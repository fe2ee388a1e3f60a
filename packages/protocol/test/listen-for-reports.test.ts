import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { listenForReports, NagiClient } from "@nagi/protocol";
import { expect, it, onTestFinished } from "vitest";

const FROM = { pane_id: "main", source: "nagi:x", agent: "x" };

async function host() {
  const reports = [];
  const listener = await listenForReports((report) => reports.push(report.params));
  onTestFinished(listener.close);
  const client = new NagiClient({ socketPath: listener.envFor("main").NAGI_SOCKET_PATH });
  return { listener, client, reports };
}

it("leaves out an overtaken state, but not a session that a state overtook", async () => {
  const { client, reports } = await host();
  const idle = { ...FROM, state: "idle", seq: 2n ** 60n + 2n };
  const session = { ...FROM, agent_session_id: "s", seq: 2n ** 60n };
  await client.request("pane.report_agent", idle);
  const late = { ...idle, state: "working", seq: 2n ** 60n + 1n };
  expect(await client.request("pane.report_agent", late)).toHaveProperty("ignored");
  await client.request("pane.report_agent_session", session);
  expect(reports).toEqual([idle, session]);
});

it("refuses whatever is not a valid report", async () => {
  const { client, reports } = await host();
  for (const method of ["agent.list", "pane.report_agent"]) {
    await expect(client.request(method, {})).rejects.toMatchObject({ code: "invalid_request" });
  }
  expect(reports).toEqual([]);
});

it("listens in an owner-only folder and removes it", async () => {
  const { listener } = await host();
  const folder = dirname(listener.socketPath);
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  await listener.close();
  expect(existsSync(folder)).toBe(false);
});
