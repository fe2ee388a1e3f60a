import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { builtInAdapters } from "../src/registry.js";

export const CONFIGS = fileURLToPath(new URL("fixtures/configs", import.meta.url));

/** A scratch home with an awkward name, holding the config directory of the case `agent/name`. */
export async function homeWith(name) {
  const scratch = mkdtempSync(join(tmpdir(), "nagi-configs-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const home = join(scratch, "it's a $HOME é");
  const context = { home, env: { HOME: home, PATH: "" } };
  const adapter = builtInAdapters.find(({ id }) => name.startsWith(`${id}/`));
  const { configDir: dir } = await adapter.detect(context);
  const reset = () => {
    rmSync(dir, { recursive: true, force: true });
    cpSync(join(CONFIGS, name), dir, { recursive: true });
  };
  reset();
  return { adapter, context, dir, reset, files: () => filesIn(dir) };
}

/** The text of every file below `dir`, by relative path. */
function filesIn(dir) {
  const names = readdirSync(dir, { recursive: true });
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(dir, name)).isFile())
      .map((name) => [name, readFileSync(join(dir, name), "utf8")]),
  );
}
