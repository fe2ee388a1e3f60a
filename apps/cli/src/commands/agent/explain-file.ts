import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { loadScreenDetector } from "@nagi/core/host";
import type { Command } from "commander";
import { CliError, complain } from "../../output/failure.js";
import { loadAdapters } from "../../registry.js";
import { selectAdapter } from "../../select-adapters.js";
import { pathsFor, printJson, wantsJson } from "../request.js";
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
  const explanation = detector.explain({ text, title: saved.title, progress: saved.progress });
  if (wantsJson(command)) printJson(explanation);
  else
    process.stdout.write(
      viewExplanation({
        ...explanation,
        evaluated_rules: [...explanation.evaluated_rules],
        screen_detection_skipped: false,
      }),
    );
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
  return stripVTControlCharacters(new TextDecoder().decode(bytes)).replaceAll("\r\n", "\n");
}
