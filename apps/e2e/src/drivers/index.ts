import type { Driver } from "../driver.js";
import { claude } from "./claude.js";
import { cline } from "./cline.js";
import { codex } from "./codex.js";
import { continueCli } from "./continue.js";
import { copilot } from "./copilot.js";
import { droid } from "./droid.js";
import { gemini } from "./gemini.js";
import { grok } from "./grok.js";
import { kilo } from "./kilo.js";
import { kimi } from "./kimi.js";
import { mastracode } from "./mastracode.js";
import { omp } from "./omp.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

export const drivers: readonly Driver[] = [
  claude,
  codex,
  copilot,
  pi,
  omp,
  kimi,
  opencode,
  kilo,
  mastracode,
  droid,
  gemini,
  grok,
  cline,
  continueCli,
  qwen,
];

export function driverFor(id: string): Driver {
  const driver = drivers.find((candidate) => candidate.id === id);
  if (!driver) throw new Error(`No driver for "${id}"`);
  return driver;
}
