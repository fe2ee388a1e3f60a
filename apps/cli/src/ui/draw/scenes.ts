import type { Context } from "../context.js";
import { Dashboard } from "../dashboard/dashboard.js";
import type { Destination } from "../destination.js";
import { WARNING } from "../theme.js";
import { show } from "./show.js";

/** Shows the dashboard, the settings or the welcome, and says where to go next. */
export async function draw(
  context: Context,
  destination: Exclude<Destination, { to: "pane" | "exit" }>,
): Promise<Destination> {
  if (destination.to === "dashboard")
    return show(context, (stage) => new Dashboard(stage, destination));
  const [{ loadEntries }, { Settings }, { Welcome }] = await Promise.all([
    import("../settings/entries.js"),
    import("../settings/settings.js"),
    import("../settings/welcome.js"),
  ]);
  const skipped: string[] = [];
  const entries = await loadEntries((message) => skipped.push(message));
  const Kind = destination.to === "welcome" ? Welcome : Settings;
  return show(context, (stage) => {
    stage.say(skipped.join(" "), WARNING);
    return new Kind(stage, entries, destination.back);
  });
}
