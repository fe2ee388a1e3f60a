import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type Environment, type IntegrationAdapter, readJson, readToml } from "@nagi/core";
import {
  createHookInterpreter,
  dropFolderOf,
  eventNameOf,
  hookRuns,
  paneOfDropFile,
  parseDropFile,
  runPlan,
} from "@nagi/core/host";
import { type Report, withJsonSeq } from "@nagi/protocol";
import { expect } from "vitest";
import { recordingSocket } from "./recording-socket.js";
import { HARMLESS, runCommand } from "./run-command.js";
import { type ScratchHome, scratchHome } from "./scratch-home.js";

/** A hook script's two ways to its host. Both must give the same reports. */
export const WAYS = ["socket", "drop folder"] as const;
export type Way = (typeof WAYS)[number];

const MAX_COMMAND_LENGTH = 30_000;

export interface InstalledHook {
  /** The shell lines that the agent's config files hold for an event. */
  commands(event: string): string[];
  /**
   * Runs what is registered for the payload's event, as the agent would, and returns the reports
   * that followed. Fails the test if the hook printed anything or did not exit with 0.
   * @param event The event to run, where the payload does not name it.
   */
  fire(payload: Record<string, unknown>, env?: Environment, event?: string): Promise<Report[]>;
}

/** Finds commands under a key that names the event, or beside an `event` field that does. */
function findCommands(node: unknown, event: string, inside: boolean): string[] {
  if (typeof node !== "object" || node === null) return [];
  const here = inside || ("event" in node && node.event === event);
  return Object.entries(node).flatMap(([key, value]) =>
    here && typeof value === "string" && (key === "command" || key === "bash")
      ? [value]
      : findCommands(value, event, here || key === event),
  );
}

/** The event that a payload names. */
export function eventOf({ events }: IntegrationAdapter, payload: Record<string, unknown>): string {
  return (events && eventNameOf(events, payload, {})) ?? String(payload.hook_event_name);
}

/** Installs a shell-hook adapter in a scratch home, with a host for it to report to. */
export async function installHook(
  adapter: IntegrationAdapter,
  { way = "socket", home = scratchHome() }: { way?: Way; home?: ScratchHome } = {},
): Promise<InstalledHook> {
  const { files } = await adapter.install({ ...home, createDir: true });
  const script = basename((await adapter.status(home)).path);
  let configs: unknown[] = [];
  await runPlan({ dir: home.home, dryRun: true }, (plan) => {
    configs = files
      .filter(({ owned, path }) => !owned || path.endsWith(".json"))
      .map(({ path }) => (path.endsWith(".toml") ? readToml : readJson)(plan, path));
  });
  const commands = (event: string): string[] =>
    findCommands(configs, event, false).filter((command) => command.includes(script));

  const host = await recordingSocket();
  const dropDir = dropFolderOf(host.socketPath);
  mkdirSync(dropDir);
  const interpreter = createHookInterpreter(() => [adapter]);
  const collectDropped = (): Report[] =>
    readdirSync(dropDir).flatMap((name) => {
      const { events } = parseDropFile(readFileSync(join(dropDir, name), "utf8"));
      rmSync(join(dropDir, name));
      return events.flatMap(
        (event) => interpreter.interpret(paneOfDropFile(name) ?? "", event).reports,
      );
    });

  return {
    commands,
    async fire(payload, extra = {}, event = eventOf(adapter, payload)): Promise<Report[]> {
      const drop = way === "socket" ? {} : { NAGI_DROP_DIR: dropDir };
      const env = { ...home.env, ...host.env, ...drop, ...extra };
      for (const command of commands(event)) {
        const [piped, appended] = hookRuns(
          adapter.hookRunner ?? {},
          command,
          JSON.stringify(payload),
        );
        // The system limits the length of a command, and so of a here-document in it.
        const fits = appended && appended.argv.join("").length < MAX_COMMAND_LENGTH;
        const { argv, input } = fits ? appended : piped;
        expect(await runCommand(argv, { env, input })).toEqual(HARMLESS);
      }
      // A hook gives up on an answer sooner than a busy test may get round to reading its request.
      await host.settled();
      return way === "socket" ? host.reports.splice(0) : collectDropped().map(withJsonSeq);
    },
  };
}

/** The objects in a file with one JSON value a line. */
export function readCapture(file: string | URL): Record<string, unknown>[] {
  return readFileSync(file, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
