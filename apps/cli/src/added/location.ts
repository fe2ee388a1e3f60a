import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol/client";

/** The list of added adapters, which all sessions share. */
export function listFile(): string {
  return join(resolvePaths({ session: "default" }).configDir, "adapters.json");
}

/** The record of installs outside the agents' usual directories, which all sessions share too. */
export function installsFile(): string {
  return join(resolvePaths({ session: "default" }).stateDir, "installs.json");
}
