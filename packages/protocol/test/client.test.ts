import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { NagiClient } from "@nagi/protocol/client";
import { expect, it, onTestFinished } from "vitest";

const OK = '{"id":"a","result":{"type":"ok"}}\n';
const closed = (id) => `{"event":"pane_closed","data":{"pane_id":"${id}"}}\n`;

function scratchSocket() {
  const folder = mkdtempSync(join(tmpdir(), "nagi-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "s");
}

async function clientOf(onLine) {
  const socketPath = scratchSocket();
  const server = createServer((socket) => {
    createInterface({ input: socket })
      .on("line", (line) => onLine(socket, line))
      .on("error", () => {});
  });
  onTestFinished(() => void server.close());
  await once(server.listen(socketPath), "listening");
  return new NagiClient({ socketPath });
}

it("works with a server that closes after each answer, and sends every digit of seq", async () => {
  const lines = [];
  const client = await clientOf((socket, line) => {
    lines.push(line);
    socket.end(OK);
  });
  const params = { pane_id: "p", seq: 1798200000123456789n };
  expect(await client.request("server.stop", {})).toEqual({ type: "ok" });
  expect(await client.request("pane.clear_agent_authority", params, { id: "x" })).toEqual({
    type: "ok",
  });
  expect(lines).toEqual([
    '{"id":"client:server.stop","method":"server.stop","params":{}}',
    '{"id":"x","method":"pane.clear_agent_authority","params":{"pane_id":"p","seq":1798200000123456789}}',
  ]);
});

it.each([
  ["ApiError", "pane_not_found", '{"id":"","error":{"code":"pane_not_found","message":"no"}}\n'],
  ["ConnectionError", "closed", '{"id":'],
  ["ConnectionError", "bad_answer", "HTTP/1.1 400\n"],
  ["ConnectionError", "bad_answer", "null\n"],
])("rejects with %s %s", async (name, code, answer) => {
  const client = await clientOf((socket) => socket.end(answer));
  await expect(client.request("ping", {})).rejects.toMatchObject({ name, code });
});

it("gives up on a silent server", async () => {
  const client = await clientOf(() => {});
  await expect(client.request("ping", {}, { timeoutMs: 20 })).rejects.toMatchObject({
    code: "no_answer",
  });
});

it("tells a missing server from other faults", async () => {
  const client = new NagiClient({ socketPath: scratchSocket() });
  await expect(client.request("ping", {})).rejects.toMatchObject({ code: "no_server" });
});

it("lets events.wait outlast the client's own time-out", async () => {
  const { socketPath } = await clientOf((socket) => setTimeout(() => socket.end(OK), 50));
  const client = new NagiClient({ socketPath, timeoutMs: 1 });
  expect(await client.request("events.wait", { match_event: { event: "x" } })).toEqual({
    type: "ok",
  });
});

it("matches answers to requests in order, with events between them", async () => {
  const client = await clientOf((socket, line) => {
    socket.write(`${closed("p")}${JSON.stringify({ id: "", result: JSON.parse(line).params })}\n`);
  });
  const connection = client.connect();
  const asked = ["1", "2", "3"].map((pane_id) => ({ pane_id }));
  const answers = await Promise.all(asked.map((params) => connection.request("pane.get", params)));
  connection.close();
  expect(answers).toEqual(asked);
  await expect(connection.request("ping", {})).rejects.toMatchObject({ code: "closed" });
});

it("yields every event that came before the server was lost, then throws", async () => {
  const client = await clientOf((socket) => socket.end(OK + closed("1") + closed("2")));
  const seen = [];
  const follow = async () => {
    for await (const { data } of await client.subscribe([])) seen.push(data.pane_id);
  };
  await expect(follow()).rejects.toMatchObject({ code: "closed" });
  expect(seen).toEqual(["1", "2"]);
});

it("ends a waiting loop quietly at close(), and hangs up", async () => {
  let hungUp: Promise<unknown> | undefined;
  const client = await clientOf((socket) => {
    hungUp = once(socket, "close");
    socket.write(OK);
  });
  const events = await client.subscribe([]);
  const next = events[Symbol.asyncIterator]().next();
  events.close();
  expect(await next).toMatchObject({ done: true });
  await hungUp;
});

it("refuses an answer of over 64 MiB", async () => {
  const long = OK.replace('"a"', `"${"a".repeat(64 * 2 ** 20)}"`);
  const client = await clientOf((socket) => socket.on("error", () => {}).write(long));
  const answer = client.request("ping", {}, { timeoutMs: 30_000 });
  await expect(answer).rejects.toMatchObject({ code: "bad_answer" });
});
