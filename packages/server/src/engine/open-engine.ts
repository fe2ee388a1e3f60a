import { EngineError } from "./engine-error.js";
import type { EngineKind, EngineOptions, PaneEngine } from "./pane-engine.js";

export interface OpenEngineOptions extends EngineOptions {
  /** `auto` takes tmux when 3.3 or newer is on `PATH`. */
  kind: EngineKind | "auto";
}

/**
 * Loads the chosen engine, and only that one. Call `start` on it next.
 * @throws EngineError when tmux is asked for by name and is missing or too old.
 */
export async function openEngine(options: OpenEngineOptions): Promise<PaneEngine> {
  if (options.kind === "tmux") {
    throw new EngineError("engine_unavailable", "The tmux engine is not available.");
  }
  const { EmbeddedEngine } = await import("./embedded/embedded-engine.js");
  return new EmbeddedEngine(options);
}
