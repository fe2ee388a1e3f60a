import { messageOf } from "../../output/failure.js";
import { type Context, isInPopup } from "../context.js";
import type { Destination } from "../destination.js";
import { PATIENT } from "../patience.js";
import { runTmuxClient } from "./tmux-client.js";

/** Moves the user's own tmux to an agent. If no terminal shows that tmux, this one does. */
export async function goOutside(
  context: Context,
  pane_id: string,
  back: (message: string) => Destination,
): Promise<Destination> {
  const { client, terminal, within } = context;
  try {
    const moved = await client.request("pane.focus", { pane_id }, PATIENT).catch((error) => {
      if (within !== "terminal" || error.code !== "agent_out_of_reach") throw error;
    });
    if (moved) return isInPopup(context) ? { to: "exit" } : back("Your tmux shows it now.");
    const answer = await client.request("pane.attach", { pane_id }, PATIENT);
    if (answer.type === "attach_command") await runTmuxClient(terminal, answer.argv);
    return back("Left your tmux.");
  } catch (error) {
    return back(messageOf(error));
  }
}
