import { basename, dirname } from "node:path";
import { deleteTomlKey, runPlan, writeTomlKey } from "@nagi/core/host";
import { parseConfig } from "@nagi/server/config";

/**
 * Sets one key of `config.toml`, or removes it, and keeps every other byte.
 * @throws ConfigError or IntegrationError, with nothing changed, if a server would refuse the result.
 */
export async function saveSetting(
  configFile: string,
  key: readonly string[],
  value: boolean | string | readonly string[] | undefined,
): Promise<void> {
  const file = basename(configFile);
  await runPlan({ dir: dirname(configFile), createDir: true }, (plan) => {
    if (value === undefined) deleteTomlKey(plan, { file, label: "config", key });
    else writeTomlKey(plan, { file, label: "config", key, value });
    parseConfig(plan.read(file) ?? "", configFile);
  });
}
