import { Dashboard } from "../dashboard/dashboard.js";
import type { Context, Place } from "../place.js";
import { WARNING } from "../theme.js";
import { show } from "./show.js";

/** Runs the screen of a place that draws, and says where to go next. */
export async function draw(
  context: Context,
  place: Exclude<Place, { to: "pane" | "exit" }>,
): Promise<Place> {
  if (place.to === "dashboard") return show(context, (stage) => new Dashboard(stage, place));
  const [{ loadEntries }, { Settings }, { Welcome }] = await Promise.all([
    import("../settings/entries.js"),
    import("../settings/settings.js"),
    import("../settings/welcome.js"),
  ]);
  const skipped: string[] = [];
  const entries = await loadEntries((message) => skipped.push(message));
  const Kind = place.to === "welcome" ? Welcome : Settings;
  return show(context, (stage) => {
    stage.say(skipped.join(" "), WARNING);
    return new Kind(stage, entries, place.back);
  });
}
