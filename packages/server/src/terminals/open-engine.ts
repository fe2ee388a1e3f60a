import type { Engine, EngineKind, EngineOptions } from "./engine.js";
import { endTmuxPanes, findTmux, refuseIfTmuxRuns, rememberTmux } from "./tmux/tmux-program.js";

/** `auto` takes tmux when 3.3 or newer is on `PATH`. */
type OpenEngineOptions = EngineOptions & { kind: EngineKind | "auto" };

/**
 * Loads the chosen engine, and only that one. Call `start` on it next.
 * @throws EngineError when tmux is asked for by name and is missing or too old.
 */
export async function openEngine(options: OpenEngineOptions): Promise<Engine> {
  if (options.kind !== "embedded") {
    const finding = findTmux(options);
    const tmux = await (options.kind === "auto" ? finding.catch(() => undefined) : finding);
    if (tmux) {
      const { TmuxEngine } = await import("./tmux/tmux-engine.js");
      rememberTmux(tmux, options.directory);
      return new TmuxEngine(tmux, options);
    }
    await refuseIfTmuxRuns(options);
  }
  // The saved session is about to be restored, and no conversation may run twice.
  await endTmuxPanes(options);
  const { EmbeddedEngine } = await import("./embedded/embedded-engine.js");
  return new EmbeddedEngine(options);
}
