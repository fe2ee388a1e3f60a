import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { IntegrationError } from "@nagi/core";
import { nodeProgram } from "@nagi/core/host";
import { ANSWER_FD, type Answer, type Call } from "./runner/exchange.js";

/*
 * An added adapter's code runs only in a process of its own, one for each call. Whatever it does
 * there (exit, loop, print, leave a timer behind) ends with that process. This is no sandbox.
 */
const RUNNER = ["--no-warnings", fileURLToPath(new URL("adapter-runner.mjs", import.meta.url))];
const OPTIONS = {
  stdio: ["pipe", "ignore", "ignore", "pipe"],
  killSignal: "SIGKILL",
} satisfies SpawnOptions;
const MAX_FAULT_LENGTH = 300;
/** How Node ends when it awaits a promise that nothing is left to settle. */
const UNSETTLED_AWAIT = 13;

export class AdapterTimeout extends Error {
  constructor(seconds: number) {
    super(`it gave no answer in ${seconds} s`);
  }
}

function readAnswer(output: string, code: number | null, signal: string | null): unknown {
  if (code === UNSETTLED_AWAIT) throw new Error("it waits for a promise that never settles");
  if (!output) throw new Error(`it ended its process with ${signal ?? `status ${code}`}`);
  const answer: Answer = JSON.parse(output);
  if (!("fault" in answer)) return answer.value;
  if (answer.details) throw new IntegrationError(answer.fault, answer.details);
  throw new Error(answer.fault.replace(/\n.*/s, "").slice(0, MAX_FAULT_LENGTH));
}

export async function callAdapter(call: Call, seconds: number): Promise<unknown> {
  const child = spawn(nodeProgram(), RUNNER, { ...OPTIONS, timeout: seconds * 1000 });
  // A runner that ends before it reads is reported by its exit.
  child.stdin?.on("error", () => undefined).end(JSON.stringify(call));
  const [[code, signal], output] = await Promise.all([
    once(child, "exit"),
    text(child.stdio[ANSWER_FD] as Readable),
  ]);
  if (child.killed) throw new AdapterTimeout(seconds);
  return readAnswer(output, code, signal);
}

export function callAdapterSync(call: Call, seconds: number): unknown {
  const { error, output, status, signal } = spawnSync(nodeProgram(), RUNNER, {
    ...OPTIONS,
    timeout: seconds * 1000,
    input: JSON.stringify(call),
    encoding: "utf8",
  });
  if (error && "code" in error && error.code === "ETIMEDOUT") throw new AdapterTimeout(seconds);
  if (error) throw error;
  return readAnswer(output[ANSWER_FD] ?? "", status, signal);
}
