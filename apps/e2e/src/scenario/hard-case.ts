import type { Driver } from "../driver.js";
import type { Stage } from "./stage.js";

/**
 * A situation in which a conversation is easily given to the wrong pane, lost, or resumed as
 * another agent.
 */
export interface HardCase {
  id: string;
  title: string;
  drivers: readonly [Driver, ...Driver[]];
  /** Changes the sandbox before the server starts. */
  prepare?: (stage: Stage) => Promise<void>;
  run: (stage: Stage) => Promise<void>;
}
