import claude from "@nagi/adapter-claude";
import codex from "@nagi/adapter-codex";
import copilot from "@nagi/adapter-copilot";
import cursor from "@nagi/adapter-cursor";
import devin from "@nagi/adapter-devin";
import droid from "@nagi/adapter-droid";
import hermes from "@nagi/adapter-hermes";
import kilo from "@nagi/adapter-kilo";
import kimi from "@nagi/adapter-kimi";
import mastracode from "@nagi/adapter-mastracode";
import omp from "@nagi/adapter-omp";
import opencode from "@nagi/adapter-opencode";
import pi from "@nagi/adapter-pi";
import qodercli from "@nagi/adapter-qodercli";
import type { IntegrationAdapter } from "@nagi/core";

/** In the order that `nagi integration status` prints. */
const builtIn: readonly IntegrationAdapter[] = [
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
];

/** Every adapter that this CLI knows. */
export async function loadAdapters(): Promise<readonly IntegrationAdapter[]> {
  return builtIn;
}
