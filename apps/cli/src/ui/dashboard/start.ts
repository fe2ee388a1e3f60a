import { basename } from "node:path";
import type { PaneInfo } from "@nagi/protocol/client";
import { loginOf } from "../context.js";
import type { Stage } from "../draw/scene.js";
import { PATIENT } from "../patience.js";

export interface Choice {
  name: string;
  /** Absent for a shell. */
  program?: string;
  profile?: string;
}

export async function agentChoices({ client }: Stage): Promise<Choice[]> {
  const { loadAdapters } = await import("../../registry.js");
  const adapters = await loadAdapters(() => undefined);
  const detections = await Promise.all(adapters.map((adapter) => adapter.detect()));
  // A faulty config.toml is no reason not to start an agent.
  const listed = await client.request("profile.list", {}).catch(() => undefined);
  return adapters.flatMap(({ id, displayName: name, process: { executables } }, index) => {
    const { found, executable = executables[0] } = detections[index] ?? {};
    // An agent may go by several names, of which only one is on PATH.
    const program = basename(executable);
    const profiles = listed?.profiles.filter(({ agent }) => agent === id) ?? [];
    return [
      ...(found ? [{ name, program }] : []),
      ...profiles.map((profile) => ({ name, program, profile: profile.name })),
    ];
  });
}

/** Opens the pane, and gives its id. */
export async function start(
  stage: Stage,
  { program, profile }: Partial<Choice> = {},
  cwd: string,
  beside: PaneInfo | undefined,
): Promise<string> {
  const { board, client } = stage;
  const launch = { cwd, profile, caller_env: loginOf(stage) };
  const argv = program === undefined ? undefined : [program];
  if (!beside) {
    const created = await client.request("workspace.create", { ...launch, argv }, PATIENT);
    return created.root_pane.pane_id;
  }
  if (!argv) {
    const split = { ...launch, direction: "right", target_pane_id: beside.pane_id } as const;
    return (await client.request("pane.split", split, PATIENT)).pane.pane_id;
  }
  const taken = new Set(board.panes.map((pane) => pane.name));
  const stem = `${profile ?? program}`;
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
  const request = { ...launch, name, argv, workspace_id: beside.workspace_id };
  return (await client.request("agent.start", request, PATIENT)).agent.pane_id;
}
