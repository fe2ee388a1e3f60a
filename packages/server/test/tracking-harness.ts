import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol";
import { loadSettings } from "../src/config/settings.js";
import { Log } from "../src/support/log.js";
import { ReportIntake } from "../src/tracking/intake.js";
import { Tracker } from "../src/tracking/tracker.js";
import { scratchDirectory } from "./engine-harness.js";
import { manualClock } from "./manual-clock.js";
import { ADAPTERS } from "./server-harness.js";

/** The tracking room alone, with the default settings and a clock that the test moves. */
export async function trackingAlone(adapters = ADAPTERS) {
  const env = { HOME: scratchDirectory() };
  const log = new Log(join(env.HOME, "log"));
  const settings = await loadSettings(adapters, resolvePaths({ env }), env, log);
  const knowledge = { settings, env, log };
  const clock = manualClock();
  const tracker = new Tracker(clock, knowledge);
  return { clock, log, knowledge, tracker, intake: new ReportIntake(tracker, knowledge) };
}
