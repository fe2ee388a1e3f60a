import { join } from "node:path";
import { resolvePaths } from "@nagi/protocol/client";

/** The list of added adapters, which all sessions share. */
export function listFile(): string {
  return join(resolvePaths({ session: "default" }).configDir, "adapters.json");
}
