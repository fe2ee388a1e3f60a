import { once } from "node:events";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { sandbox } from "./harness.js";

it.each(["agent ask a hello", "agent restart a"])(
  "%s says how to replace an old server",
  async (args) => {
    const box = sandbox();
    const server = createServer((socket) =>
      socket.once("data", (line) => {
        const { id, method } = JSON.parse(String(line));
        const error = { code: "invalid_request", message: `unknown method "${method}"` };
        socket.end(`${JSON.stringify({ id, error })}\n`);
      }),
    ).listen(box.paths.socketPath);
    onTestFinished(() => void server.close());
    await once(server, "listening");
    expect(await box.run(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(
        "older than this command. Replace it with: nagi server restart",
      ),
    });
  },
);
