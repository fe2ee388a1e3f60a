import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment, IntegrationAdapter } from "@nagi/core";

/** The variables that an agent's own settings or flags name as holding its keys. */
export async function namedKeys(
  adapter: IntegrationAdapter,
  env: Environment,
  flags: readonly string[],
): Promise<string[]> {
  const source = adapter.restore.credentialsNamedIn;
  if (!source) return [];
  const { configDir } = await adapter.detect({ env });
  const settings = await readFile(join(configDir, source.file), "utf8").catch(() => "");
  const found = [settings, ...flags].join("\n").matchAll(new RegExp(source.pattern, "g"));
  return [...found].flatMap(([, name]) => name ?? []);
}
