import type { AgentState } from "@nagi/protocol";

/** A JSON file in which an agent keeps its own status. It settles what the screen leaves open. */
export interface StatusFileFacts {
  /** In the config directory. `{pid}` stands for the agent's process id. */
  path: string;
  /** The first rule whose fields all have these values gives the state. With none, it is not known. */
  rules: readonly { when: Readonly<Record<string, string>>; state: AgentState }[];
  /**
   * The agent may hand its conversation to another process, whose file is in the same folder. Its
   * own file then gains the field `from`, and the other's has the same value in the field `to`.
   */
  handover?: { from: string; to: string };
}
