import { type Config, ConfigError, readConfig } from "@nagi/server/config";
import { CliError } from "../output/failure.js";

export type WorktreeSettings = Config["worktrees"];

/** The `[worktrees]` table as it is now. `warn` hears of its misspelt keys. */
export async function readSettings(
  configFile: string,
  warn?: (message: string) => void,
): Promise<WorktreeSettings> {
  try {
    const { config, warnings } = await readConfig(configFile);
    for (const warning of warnings) if (/\): worktrees?\b/.test(warning)) warn?.(warning);
    return config.worktrees;
  } catch (error) {
    throw error instanceof ConfigError ? new CliError(`${error.message} ${error.fix}`) : error;
  }
}
