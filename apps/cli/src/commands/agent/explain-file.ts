import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { loadScreenDetector } from "@nagi/core/host";
import type { Command } from "commander";
import { CliError, complain } from "../../output/failure.js";
import { printJson } from "../../output/json.js";
import { loadAdapters } from "../../registry.js";
import { selectAdapter } from "../../select-adapters.js";
import { pathsFor, wantsJson } from "../request.js";
import { viewExplanation } from "../views/explanation.js";

const MAX_SCREEN_BYTES = 1024 * 1024;

interface SavedScreen {
  file: string;
  agent: string;
  title?: string;
  progress?: string;
}

/** Classifies a saved screen as the server would, with the user's own rules if there are any. */
export async function explainFile(command: Command, saved: SavedScreen): Promise<void> {
  const adapter = selectAdapter(saved.agent, await loadAdapters());
  const text = await readScreen(saved.file);
  const detector = await loadScreenDetector(adapter, pathsFor(command).configDir, complain);
  if (text.trim() === "") complain(`${saved.file} is empty, so no rule has any text to match.`);
  const { title, progress } = saved;
  const { warning, evaluated_rules, ...verdict } = detector.explain({ text, title, progress });
  const explanation = {
    ...verdict,
    evaluated_rules: [...evaluated_rules],
    screen_detection_skipped: false,
  };
  if (wantsJson(command)) printJson({ ...explanation, warnings: warning ? [warning] : [] });
  else process.stdout.write(viewExplanation(explanation));
}

async function readScreen(file: string): Promise<string> {
  // A stream, since the file may be a pipe of any length.
  const bytes = await buffer(createReadStream(file, { end: MAX_SCREEN_BYTES })).catch(
    (error: Error) => {
      throw new CliError(`Cannot read ${file}: ${error.message}`);
    },
  );
  const fix = "Save one with: nagi pane capture <target> <dir>";
  if (bytes.length > MAX_SCREEN_BYTES) {
    throw new CliError(`${file} is over 1 MiB, too large for a screen. ${fix}`);
  }
  if (bytes.includes(0)) throw new CliError(`${file} is not a screen in UTF-8 text. ${fix}`);
  return stripVTControlCharacters(new TextDecoder().decode(bytes)).replace(/\r+\n?/g, "\n");
}
