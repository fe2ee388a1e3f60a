import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { userRuns } from "./user-terminal.js";

export const PREFIX = "\0";
export const tmuxOf = (home, ...command) =>
  execFileSync("tmux", ["-S", join(home, "engine/tmux.sock"), ...command], {
    encoding: "utf8",
  }).trim();

export async function attach({ engine, env, spawned }, paneId = spawned.at(-1), size = undefined) {
  const user = userRuns((await engine.attach(paneId)).argv, env, size);
  await user.shows("detach");
  return user;
}
