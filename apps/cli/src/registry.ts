import { existsSync } from "node:fs";
import claude from "@nagi/adapter-claude";
import cline from "@nagi/adapter-cline";
import codex from "@nagi/adapter-codex";
import continueCli from "@nagi/adapter-continue";
import copilot from "@nagi/adapter-copilot";
import cursor from "@nagi/adapter-cursor";
import devin from "@nagi/adapter-devin";
import droid from "@nagi/adapter-droid";
import gemini from "@nagi/adapter-gemini";
import grok from "@nagi/adapter-grok";
import hermes from "@nagi/adapter-hermes";
import kilo from "@nagi/adapter-kilo";
import kimi from "@nagi/adapter-kimi";
import mastracode from "@nagi/adapter-mastracode";
import omp from "@nagi/adapter-omp";
import opencode from "@nagi/adapter-opencode";
import pi from "@nagi/adapter-pi";
import qodercli from "@nagi/adapter-qodercli";
import type { IntegrationAdapter } from "@nagi/core";
import { listFile } from "./added/location.js";
import { complain } from "./output/failure.js";

/** In the order that `nagi integration status` prints. */
export const builtInAdapters: readonly IntegrationAdapter[] = [
  pi,
  omp,
  claude,
  codex,
  copilot,
  devin,
  droid,
  kimi,
  opencode,
  kilo,
  hermes,
  qodercli,
  cursor,
  mastracode,
  gemini,
  grok,
  cline,
  continueCli,
];

/**
 * The built-in adapters, then those of `nagi adapter add`. It never throws: an added adapter that
 * is broken, incompatible or clashing is named to `warn`, and left out.
 */
export async function loadAdapters(
  warn: (message: string) => void = (message) => complain(`warning: ${message}`),
): Promise<readonly IntegrationAdapter[]> {
  if (!existsSync(listFile())) return builtInAdapters;
  const { loadAdded } = await import("./added/load.js");
  return [...builtInAdapters, ...(await loadAdded(builtInAdapters, warn))];
}
