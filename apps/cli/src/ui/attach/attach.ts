import { describePrefix } from "@nagi/server/config";
import { callerEnvironment, originFor } from "../../commands/origin.js";
import { messageOf } from "../../output/failure.js";
import { nagiFor } from "../../output/help.js";
import type { Context } from "../context.js";
import type { Destination } from "../destination.js";
import { isPrefixTaken } from "../outer-tmux.js";
import { hostOf, outsideOf } from "../pane-facts.js";
import { PATIENT } from "../patience.js";
import { prefixLabel, uiSettings } from "../ui-settings.js";
import { goOutside } from "./outside.js";
import { streamPane } from "./stream.js";
import { runTmuxClient } from "./tmux-client.js";

const LOST = ["no_server", "closed", "no_answer", "server_stopping"];

/** Shows a pane in the terminal, and says where to go afterwards. */
export async function attach(
  context: Context,
  paneId: string,
  afterPane: "dashboard" | "exit",
): Promise<Destination> {
  const { client, paths, terminal, trail, within } = context;
  const host = hostOf(paneId);
  const isOutside = !host && outsideOf(context.board.pane(paneId)) !== undefined;
  const select = host || isOutside ? paneId : undefined;
  const ended = (message: string, as: "notice" | "cutOff" = "notice"): Destination =>
    afterPane === "exit" ? { to: "exit", message } : { to: "dashboard", select, [as]: message };
  if (isOutside) return goOutside(context, paneId, ended);
  const pane = { pane_id: paneId };
  const connection = client.connect();
  let wasOpen = false;
  try {
    if (within !== "terminal" && !host) return await focusInstead(context, paneId);
    const settings = await uiSettings(paths);
    const { columns, rows } = terminal.size;
    const size = { cols: columns, rows: settings.key_bar ? Math.max(1, rows - 1) : rows };
    const taken = await isPrefixTaken(context, describePrefix(settings.prefix));
    const params = { ...pane, ...size, caller_env: callerEnvironment(), prefix_taken: taken };
    const answer = await connection.request("pane.attach", params, PATIENT);
    wasOpen = true;
    if (trail[0] !== paneId) trail.splice(0, 2, paneId, ...trail.slice(0, 1));
    const outcome =
      answer.type === "attach_command"
        ? await runTmuxClient(terminal, answer.argv)
        : await streamPane(context, connection, paneId, settings, taken);

    if (typeof outcome === "object") return outcome;
    if (outcome === "detached") {
      const command = nagiFor(paths.session);
      return {
        to: "exit",
        message: `Detached. The panes keep running; ${command} returns to them.`,
      };
    }
    if (outcome === "lost") return lost(context, paneId);
    if (answer.type === "attach_command") {
      await client.request("ping", {});
      return ended("The last pane has closed.");
    }
    await client.request("pane.get", pane);
    return ended(`Another terminal has taken over pane ${paneId}.`, "cutOff");
  } catch (error) {
    const { code = "" } = error as { code?: string };
    if (code === "pane_not_found") return ended(`Pane ${paneId} has closed.`);
    if (code === "host_unavailable" || code === "agent_out_of_reach")
      return ended(messageOf(error), wasOpen ? "cutOff" : "notice");
    if (host && LOST.includes(code)) return ended(`The link to ${host} is lost.`, "cutOff");
    if (LOST.includes(code)) return lost(context, paneId);
    throw error;
  } finally {
    connection.close();
  }
}

/** Under tmux the user may have moved since attaching, and the server remembers where to. */
function lost({ board }: Context, paneId: string): Destination {
  return { to: "dashboard", select: board.engine === "tmux" ? undefined : paneId, reopen: true };
}

/** Attaching from inside Nagi would show Nagi within itself, without end. */
async function focusInstead(
  { board, client, paths }: Context,
  paneId: string,
): Promise<Destination> {
  if (board.engine === "tmux") {
    await client.request("pane.focus", { pane_id: paneId, origin: originFor(paths) });
    return { to: "exit" };
  }
  const label = await prefixLabel(paths);
  return {
    to: "exit",
    message: `This is a Nagi pane already. To reach ${paneId}, press ${label}, then a.`,
  };
}
