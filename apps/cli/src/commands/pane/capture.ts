import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type AgentState, ApiError } from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, complain } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { clientFor, request, showable } from "../request.js";

/** Saves `<state>-<what>.txt`, `.ansi` and `.title`, as screen tests read them, and `.explain.json`. */
export async function capture(command: Command, target: string, dir: string): Promise<void> {
  const options = command.opts<{ state?: string; name?: string }>();
  const { pane } = await request(command, "pane.get", { pane_id: target });
  const { pane_id } = pane;
  const [{ read }, styled, explain] = await Promise.all([
    request(command, "pane.read", { pane_id, source: "detection" }),
    request(command, "pane.read", { pane_id, source: "detection", format: "ansi" }),
    explanationOf(command, pane_id),
  ]);

  const time = new Date().toISOString().replace(/\D/g, "");
  // An agent's label comes from a report, so it must not choose the path.
  const what = (options.name ?? `${pane.agent ?? "pane"}-${time}`)
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  const stem = join(dir, `${options.state ?? explain.state}-${what}`);
  const files = new Map([[`${stem}.txt`, read.text]]);
  files.set(`${stem}.ansi`, styled.read.text);
  if (pane.terminal_title) files.set(`${stem}.title`, `${pane.terminal_title}\n`);
  files.set(`${stem}.explain.json`, `${JSON.stringify(explain, null, 2)}\n`);

  try {
    await mkdir(dir, { recursive: true });
    for (const [path, text] of files) {
      await writeFile(path, text, { flag: "wx", mode: 0o600 });
      process.stdout.write(`${printable(path)}\n`);
    }
  } catch (error) {
    throw new CliError(
      `Cannot save the capture: ${(error as Error).message}. Choose another directory or --name.`,
    );
  }
  if (!options.state)
    complain(
      `They are named for the state that Nagi sees, ${explain.state}. If that is wrong, rename them or pass --state.`,
    );
  complain("Read these files before you share them: they hold whatever was on the screen.");
}

/** An agent that goes undetected has no explanation, and is worth a capture all the more. */
async function explanationOf(
  command: Command,
  target: string,
): Promise<{ state: AgentState; warnings?: string[] }> {
  try {
    return (await clientFor(command).request("agent.explain", { target })).explain;
  } catch (error) {
    if (error instanceof ApiError && error.code === "agent_explain_unavailable") {
      return { state: "unknown", warnings: [error.message] };
    }
    throw showable(command, error);
  }
}
