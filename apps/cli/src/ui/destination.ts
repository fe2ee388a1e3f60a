export interface DashboardDestination {
  to: "dashboard";
  /** The row to select. Default: the most urgent. */
  select?: string;
  /** The pane to select if no agent waits. Default: `from`, else the focused one. */
  near?: string;
  /** The pane that the user came from, to which Esc returns. */
  from?: string;
  /** List the keys, and then return to `from`. */
  help?: boolean;
  /** Open the history, and leave if nothing is chosen from it. */
  history?: boolean;
  notice?: string;
  /** Why the user lost the pane that they may still be typing into. */
  cutOff?: string;
  /** The selected pane was attached when the connection was lost. Attach to it again once that works. */
  reopen?: boolean;
}

/** Where the user goes next. */
export type Destination =
  | DashboardDestination
  | { to: "pane"; paneId: string }
  | { to: "settings" | "welcome"; back: Destination }
  | { to: "exit"; message?: string };
