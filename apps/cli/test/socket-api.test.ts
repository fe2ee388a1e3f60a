import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { ERROR_CODES, eventSchema, MAX_REQUEST_BYTES, methods } from "@nagi/protocol";
import { afterAll, beforeAll, expect, it } from "vitest";
import { Sandbox } from "./harness.js";

const PAGE = readFileSync(new URL("../../../docs/socket-api.md", import.meta.url), "utf8");
const REFERENCE = readFileSync(
  new URL("../../../packages/protocol/README.md", import.meta.url),
  "utf8",
);

let box: Sandbox;
beforeAll(async () => {
  box = new Sandbox();
  await box.start();
  await box.openPane();
});
afterAll(() => box.dispose());

/** Sends lines on one connection, and returns all that comes back. */
async function exchange(lines) {
  const answer = await text(connect(box.paths.socketPath).end(`${lines.join("\n")}\n`));
  return answer.trimEnd().split("\n");
}

it("documents every method and error code", () => {
  const names = [...Object.keys(methods), ...ERROR_CODES];
  expect(names.filter((name) => !REFERENCE.includes(`\`${name}\``))).toEqual([]);
});

it("answers the documented exchange word for word", async () => {
  const [example] = /^> .*?(?=```)/ms.exec(PAGE);
  const side = (mark) => example.match(new RegExp(`(?<=^${mark} ).*`, "gm"));
  expect(await exchange(side(">"))).toEqual(side("<"));
});

it("refuses bad and oversized lines, and serves the next on the same connection", async () => {
  const ping = '{"id":"p","method":"ping","params":{}}';
  const answers = await exchange(["{", "x".repeat(MAX_REQUEST_BYTES + 1), ping]);
  expect(answers.map((line) => JSON.parse(line))).toMatchObject([
    { id: "", error: { code: "invalid_request" } },
    { id: "", error: { code: "request_too_large" } },
    { id: "p", result: { type: "pong", protocol: 16 } },
  ]);
});

it("sends every kind of event in a pane's life, each true to its schema", async () => {
  const kinds = [
    ...["created", "updated", "closed"].map((what) => `workspace.${what}`),
    ...["created", "updated", "focused", "agent_detected", "exited", "closed"].map(
      (what) => `pane.${what}`,
    ),
  ];
  const status = "pane.agent_status_changed";
  const events = await box.client.subscribe([...kinds, status].map((type) => ({ type })));

  box.program("codex", "read _");
  const pane_id = await box.openPane();
  await box.client.request("pane.focus", { pane_id });
  await box.type(pane_id, "codex; exit");
  await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent: "codex" });
  await box.type(pane_id, "bye");

  const seen = new Set();
  for await (const event of events) {
    expect(eventSchema["~standard"].validate(event).issues).toBeUndefined();
    seen.add(event.event);
    if (event.event === "workspace_closed") break;
  }
  expect(seen).toEqual(new Set([status, ...kinds.map((kind) => kind.replace(".", "_"))]));
});

it("answers events.wait with the event, or with a time-out", async () => {
  const pane_id = await box.openPane();
  const match_event = { event: "pane_agent_status_changed", pane_id, agent_status: "working" };
  await expect(
    box.client.request("events.wait", { match_event, timeout_ms: 1 }),
  ).rejects.toMatchObject({
    code: "timeout",
  });
  const waiting = box.client.request("events.wait", { match_event });
  await box.client.request("pane.report_agent", {
    pane_id,
    source: "c",
    agent: "a",
    state: "working",
  });
  expect((await waiting).event.data).toMatchObject({ type: match_event.event, pane_id });
});

it("streams an attached pane, and takes input and a size on the same connection", async () => {
  const pane_id = await box.openPane();
  const connection = box.client.connect();
  await connection.request("pane.attach", { pane_id, cols: 70, rows: 20 });
  await connection.request("pane.resize", { pane_id, cols: 91, rows: 17 });
  await connection.request("pane.send_text", { pane_id, text: "stty size\r" });
  let output = "";
  for await (const { data } of connection) {
    output += data.text;
    if (/\d+ \d+\r/.test(output)) break;
  }
  expect(output).toContain("17 91");
});
