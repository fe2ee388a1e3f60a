import { expect, it } from "vitest";
import { REAL_ENGINES, resumed, runningHost, startWithSession } from "./server-harness.js";

it.each(REAL_ENGINES)("the %s engine shows a dialog, and resumes its agent", async (engine) => {
  const host = await runningHost(engine);
  const paneId = await startWithSession(host, "drawn --model m");
  await host.run(paneId, "show 'allow it?'");
  await host.becomes(paneId, { agent_status: "blocked" });
  expect(await resumed(host, paneId)).toMatchObject({ args: "--resume s1 --model m" });
});
