import { ApiError } from "@nagi/protocol";
import type { Hosts } from "../hosts/hosts.js";
import type { Clock } from "../support/clock.js";
import type { PaneEnvironments } from "../workspaces/environment.js";
import type { Handlers, MethodsOf } from "./handlers.js";

/** Less than a client waits for an answer. */
const PATIENCE_MS = 4000;

/** Resolves when an attempt to connect has ended, or has taken too long to wait for. */
export function briefly(attempt: Promise<unknown>, clock: Clock): Promise<void> {
  return new Promise((resolve) => {
    const cancel = clock.after(PATIENCE_MS, resolve);
    void attempt.then(cancel).then(resolve);
  });
}

export function hostMethods(
  hosts: Hosts,
  environments: PaneEnvironments,
  clock: Clock,
): Handlers<MethodsOf<"host.">> {
  return {
    "host.list": async ({ retry, wait, caller_env }) => {
      environments.followLogin(caller_env);
      const awaited = hosts.all.filter(({ state }) => retry || state === "connecting");
      if (retry) for (const host of awaited) host.retry();
      if (wait) await briefly(Promise.all(awaited.map((host) => host.attempted())), clock);
      return { type: "host_list", hosts: hosts.all.map(({ info }) => info) };
    },
    "host.check": async ({ name, command, caller_env }) => {
      if (command.some((word) => word.includes("\0")) || !command[0]) {
        throw new ApiError("invalid_request", "command must name a program, and hold no NUL");
      }
      environments.followLogin(caller_env);
      return { type: "host_info", host: await hosts.check(name, command) };
    },
  };
}
