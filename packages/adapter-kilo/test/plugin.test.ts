import { describeHarmlessPlugin } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import {
  dispose,
  expectedSteps,
  init,
  prompt,
  replay,
  run,
  said,
  status,
} from "../../adapter-opencode/test/host.js";
import kilo from "../src/index.js";

const turn = [init, prompt("root"), status("root", "idle"), dispose];

describeHarmlessPlugin((env) => run(kilo, turn, { env }));

it("reports the true state at every step of a real session", async () => {
  const steps = await replay(kilo, new URL("fixtures/events.jsonl", import.meta.url));
  expect(steps).toEqual(expectedSteps(["pmLo", "Us3M", "3D5u"]));
});

it("reports under its own name", async () => {
  const { reports } = await run(kilo, [init]);
  expect(reports[0][0].params).toMatchObject({ source: "nagi:kilo", agent: "kilo" });
});

it("is silent in the daemon, which has another pane's variables", async () => {
  const daemon = { worker: false, args: ["serve", "--port", "0"] };
  expect(await said(kilo, turn, daemon)).toEqual(["", "", "", ""]);
});
