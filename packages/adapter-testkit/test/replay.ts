// For the built-in adapters' tests of what their events mean. The contract suite, which starts the
// installed script in both ways, does not use this.
import { createHookInterpreter, EVENT_VARIABLE } from "@nagi/core/host";
import { inject } from "vitest";
import * as testkit from "../src/index.js";
import { eventOf } from "../src/installed-hook.js";

const quick = inject("quick");

/** The quick suite replays events in-process. The slow one repeats them through the script. */
export const WAYS = quick ? ["interpreter"] : testkit.WAYS;

/** The testkit's `installHook`, but in the quick suite `fire` starts no process. */
export async function installHook(adapter, options = {}) {
  const hook = await testkit.installHook(adapter, options);
  if (!quick) return hook;
  const interpreter = createHookInterpreter(() => [adapter]);
  return {
    ...hook,
    async fire(payload, extra = {}, name = eventOf(adapter, payload)) {
      const env = { ...extra, [EVENT_VARIABLE]: name };
      const event = { agent: adapter.id, env, payload: JSON.stringify(payload) };
      // An agent runs the hook only for the events that its config registers.
      return hook.commands(name).flatMap(() => interpreter.interpret("w1:p1", event).reports);
    },
  };
}
