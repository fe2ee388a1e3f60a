import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { PaneInfo } from "@nagi/protocol/client";
import { callerEnvironment } from "../../commands/options.js";
import { type Key, move, type Page, type Stage } from "../draw/scene.js";
import { TextField } from "../draw/text-field.js";
import { directoryOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";
import { firstVisible, fit, gap, type Line, paragraph, span, tilde } from "../text.js";
import { ACCENT, BOLD, KEY, listRow, MUTED } from "../theme.js";
import type { Dialog } from "./dialogs.js";

interface Choice {
  name: string;
  /** Absent for a shell. */
  program?: string;
  profile?: string;
}

const LABEL_WIDTH = 13;

/** Offers the agents on PATH, the profiles and a shell, starts the chosen one, and jumps to it. */
export async function startDialog(stage: Stage, selected: PaneInfo | undefined): Promise<Dialog> {
  const choices: Choice[] = [...(await agentChoices(stage)), { name: "Shell" }];
  const workspace = selected && stage.board.workspaceOf(selected);
  let directory = new TextField(tilde(selected ? directoryOf(selected) : process.cwd()));
  let at = 0;
  let beside = false;

  const field = (label: string, value: Line): Line => [
    ...fit([span(`  ${label}`, MUTED)], LABEL_WIDTH),
    ...value,
  ];
  const body = (width: number, height: number): Line[] => {
    const whichWorkspace = beside
      ? [span("with "), span(workspace?.label ?? "", ACCENT)]
      : [span("a new one")];
    const none = choices.length === 1 ? "No supported agent was found on PATH." : "";
    const below = [
      [],
      field("Directory", directory.view(width - LABEL_WIDTH - 1)),
      field("Workspace", whichWorkspace),
      ...(none ? [[], ...paragraph(none, width, MUTED, 2)] : []),
    ];
    const room = Math.max(1, height - below.length);
    const rows = choices.map(({ name, program = "", profile }, index) => {
      const how = span(profile === undefined ? program : `profile ${profile}`, MUTED);
      return listRow([...fit([span(name, BOLD)], 24), gap(1), how], index === at, width);
    });
    const start = firstVisible(at, rows.length, room);
    return [...rows.slice(start, start + room), ...below];
  };

  return {
    view: (width): Partial<Page> => ({
      header: [span(" nagi ", KEY), span(" Start an agent", BOLD)],
      body: (height) => body(width, height),
      footer: [],
      hints: [
        ["↑↓", "choose", "optional"],
        ["Enter", "start"],
        ["Tab", "complete"],
        ...(workspace ? [["^T", "workspace"] as const] : []),
        ["Esc", "cancel"],
      ],
    }),
    async press(key: Key): Promise<boolean> {
      const { name } = key;
      if (name === "up" || name === "down") at = move(name, at, choices.length) ?? at;
      else if (name === "ctrl+t") beside = !beside && workspace !== undefined;
      else if (name === "tab") directory = new TextField(completeDirectory(directory.text));
      else if (name !== "enter") directory.press(key);
      else {
        const cwd = absolute(directory.text);
        const paneId = await start(stage, choices[at], cwd, beside ? selected : undefined);
        stage.leave({ to: "pane", paneId });
      }
      return name === "escape";
    },
  };
}

async function agentChoices({ client }: Stage): Promise<Choice[]> {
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

async function start(
  { board, client, within }: Stage,
  { program, profile }: Partial<Choice> = {},
  cwd: string,
  beside: PaneInfo | undefined,
): Promise<string> {
  // A popup has the server's environment, with a login that may have ended.
  const launch = { cwd, profile, caller_env: within === "popup" ? undefined : callerEnvironment() };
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

function absolute(typed: string): string {
  return resolve(typed.replace(/^~(?=\/|$)/, () => homedir()));
}

/** Extends a path as far as the directories that start with it agree. */
function completeDirectory(typed: string): string {
  if (typed === "~") return "~/";
  const parent = typed.slice(0, typed.lastIndexOf("/") + 1);
  const begun = typed.slice(parent.length);
  const folder = absolute(parent);
  try {
    const [first, ...others] = readdirSync(folder)
      .filter((name) => name.startsWith(begun) && (begun !== "" || !name.startsWith(".")))
      .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory());
    if (first === undefined) return typed;
    let shared = "";
    for (const character of `${first}/`) {
      if (!others.every((name) => name.startsWith(shared + character))) break;
      shared += character;
    }
    return parent + shared;
  } catch {
    return typed;
  }
}
