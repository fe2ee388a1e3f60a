import { messageOf } from "../../output/failure.js";
import type { Context } from "../context.js";
import { saveSetting } from "./save-setting.js";

/** Saves one key of `config.toml`, and has the server apply it, if one runs. */
export async function applySetting(
  { client, paths }: Context,
  key: readonly string[],
  value: boolean | string,
): Promise<void> {
  await saveSetting(paths.configFile, key, value).catch((error: unknown) => {
    // A line number would be one of the text that was refused, which is not on disk.
    throw new Error(`Not saved: ${messageOf(error).replace(/^.*? \(line \d+\): /, "")}`);
  });
  await client.request("server.reload_config", {}).catch((error: { code?: string }) => {
    if (error.code !== "no_server") throw new Error(`Saved, but not applied: ${messageOf(error)}`);
  });
}
