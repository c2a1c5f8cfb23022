/** What a hook tells the daemon about a coding agent, at `POST /hook`. */
export interface AgentEvent {
  /** The agent has started or entered the project, has used a tool that may change files, or is about to end its turn. */
  kind: "start" | "edit" | "stop";
  session: string;
  /** Empty for the main agent. A subagent has a context of its own, so it is told of errors separately. */
  agent: string;
}

export interface AgentReply {
  /** What the agent must be told, if anything. */
  text?: string;
  /** For `stop`: the project compiles no worse than before, and files have changed since the last turn. */
  isWorthTesting?: boolean;
}
