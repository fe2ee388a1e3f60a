import { expect, it } from "vitest";
import { runningHost } from "./server-harness.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

it("keeps rows for the last 50 agents that have exited", async () => {
  const host = await runningHost("memory");
  const started = async (n) => {
    const { paneId } = await host.agent("drawn");
    await host.session(paneId, "drawn", `talk${n}`);
    return paneId;
  };
  async function quit(paneId) {
    await host.run(paneId, "exit");
    await expect.poll(async () => (await host.pane(paneId)).agent_session).toBeUndefined();
  }
  const [first, ...others] = await Promise.all(many(51, started));
  await quit(first);
  await Promise.all(others.map(quit));
  const ids = (await host.call("history.left")).conversations.map(({ id }) => id);
  expect(ids.sort()).toEqual(many(50, (n) => `talk${n + 1}`).sort());
});
