import {
  ApiError,
  ConnectionError,
  encodeError,
  type Method,
  NagiClient,
  type NagiPaths,
  type Params,
  parseId,
  type Result,
  resolvePaths,
} from "@nagi/protocol/client";
import type { Command } from "commander";
import { CliError, complain } from "../output/failure.js";
import { nagiFor } from "../output/help.js";
import { printJson } from "../output/json.js";

/** These start a server when none is running. */
const CREATES_A_PANE: readonly Method[] = [
  "workspace.create",
  "pane.split",
  "agent.start",
  "history.resume",
];
/** These wait for processes to start or end, and giving up would not undo them. */
const SLOW: readonly Method[] = [
  ...CREATES_A_PANE,
  "pane.close",
  "workspace.close",
  "agent.restart",
];
const SLOW_TIMEOUT_MS = 30_000;

export function pathsFor(command: Command): NagiPaths {
  return resolvePaths({ session: command.optsWithGlobals<{ session?: string }>().session });
}

export function clientFor(command: Command): NagiClient {
  return new NagiClient({ socketPath: pathsFor(command).socketPath });
}

/** The id in a command's requests and in the lines it prints, such as `cli:agent:list`. */
export function requestId(command: Command): string {
  return `cli:${command.parent?.name()}:${command.name()}`;
}

export function wantsJson(command: Command): boolean {
  return command.opts<{ json?: boolean }>().json === true || !process.stdout.isTTY;
}

/** Starts the command's server, unless it runs. */
export async function startServerFor(command: Command): Promise<void> {
  await (await import("./server/manage.js")).startOnDemand(pathsFor(command));
}

/** Sends one request on behalf of a command. What it throws is ready to show. */
export async function request<M extends Method>(
  command: Command,
  method: M,
  params: Params<M>,
): Promise<Result<M>> {
  if ("pane_id" in params && params.pane_id === "") {
    throw new CliError("The pane id is empty. $NAGI_PANE_ID is set only inside a Nagi pane.");
  }
  if (CREATES_A_PANE.includes(method)) await startServerFor(command);
  const timeoutMs = SLOW.includes(method) ? SLOW_TIMEOUT_MS : undefined;
  try {
    const result = await clientFor(command).request(method, params, {
      id: requestId(command),
      timeoutMs,
    });
    if ("warning" in result && result.warning) complain(`Warning: ${result.warning}`);
    return result;
  } catch (error) {
    throw showable(command, error);
  }
}

/** The id of the pane that a target names. One that is an id already costs no request. */
export async function paneIdOf(command: Command, target: string): Promise<string> {
  if (parseId(target)?.pane !== undefined) return target;
  return (await request(command, "pane.get", { pane_id: target })).pane.pane_id;
}

/** Sends a request and prints its answer. */
export async function show<M extends Method>(
  command: Command,
  method: M,
  params: Params<M>,
): Promise<void> {
  await printResult(command, await request(command, method, params));
}

/** Sends a request and prints nothing, unless the server ignored it. */
export async function send<M extends Method>(
  command: Command,
  method: M,
  params: Params<M>,
): Promise<void> {
  const result: Result<Method> = await request(command, method, params);
  if (result.type === "ok" && result.ignored)
    complain(`The report was ignored: ${result.ignored}.`);
}

/** The response line for a program, or a view for a person. */
export async function printResult(command: Command, result: Result<Method>): Promise<void> {
  if (wantsJson(command)) printJson({ id: requestId(command), result });
  else process.stdout.write((await import("./views/result.js")).viewResult(result));
}

/** After an upgrade the old server still runs, and refuses the methods that are new. */
export function explained(command: Command, error: ApiError): ApiError {
  if (error.code !== "invalid_request" || !error.message.startsWith("unknown method")) return error;
  const restart = `${nagiFor(pathsFor(command).session)} server restart`;
  const why = `the running server is older than this command. Replace it with: ${restart}`;
  return new ApiError(error.code, `${error.message}: ${why}`);
}

/** Gives a fault of the client the form in which the command reports it. */
export function showable(command: Command, fault: unknown): unknown {
  const error = fault instanceof ApiError ? explained(command, fault) : fault;
  if (error instanceof ApiError) {
    if (!wantsJson(command) && process.stderr.isTTY) {
      return new CliError(error.message + nextStep(error, nagiFor(pathsFor(command).session)));
    }
    // `pane read` prints no envelope on success, and none on failure.
    return requestId(command) === "cli:pane:read"
      ? new CliError(JSON.stringify({ code: error.code, message: error.message }))
      : new CliError(encodeError(requestId(command), error).trimEnd());
  }
  if (!(error instanceof ConnectionError)) return error;
  const paths = pathsFor(command);
  return error.code === "no_server"
    ? noServer(paths)
    : new CliError(`${error.message} Its log is ${paths.logFile}.`);
}

function noServer({ socketPath, session }: NagiPaths): CliError {
  const start = `${nagiFor(session)} server start`;
  return new CliError(`No Nagi server is running at ${socketPath}. Start it with: ${start}`);
}

function nextStep({ code }: ApiError, nagi: string): string {
  const steps: Partial<Record<ApiError["code"], string>> = {
    pane_not_found: `. See the panes with: ${nagi} pane list`,
    workspace_not_found: `. See the workspaces with: ${nagi} workspace list`,
    agent_not_found: `. See the agents with: ${nagi} agent list`,
    conversation_not_found: `. See the conversations with: ${nagi} history`,
    agent_read_unavailable: `. See its screen with: ${nagi} pane read PANE`,
    agent_name_taken: `. Choose another, or close that pane with: ${nagi} pane close PANE`,
    agent_takes_no_text: `. Answer it with ${nagi} agent answer or ${nagi} pane send-keys, or type anyway with: ${nagi} pane run --force PANE TEXT`,
  };
  return steps[code] ?? "";
}
