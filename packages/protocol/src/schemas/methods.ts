import * as v from "valibot";
import {
  MAX_ANCESTORS,
  MAX_SEQ,
  MAX_TIMEOUT_MS,
  READ_SOURCES,
  SPLIT_DIRECTIONS,
} from "../constants.js";
import { readFormatSchema, turnSchema } from "./entities.js";
import { subscriptionSchema } from "./events.js";
import {
  agentState,
  agentStatus,
  count,
  dictionary,
  optionalFlag,
  optionalText,
  text,
} from "./fields.js";
import * as results from "./results.js";

const BAD_SEQ = `expected a whole number from 0 to ${MAX_SEQ}`;
const seq = v.optional(
  v.pipe(
    v.union([v.bigint(), v.pipe(v.number(), v.safeInteger(BAD_SEQ))], BAD_SEQ),
    v.transform((value) => BigInt(value)),
    v.check((value) => value >= 0n && value <= MAX_SEQ, BAD_SEQ),
  ),
);

const ancestors = v.optional(
  v.pipe(
    v.array(v.object({ pid: count, pgid: v.optional(count), name: optionalText })),
    v.maxLength(MAX_ANCESTORS),
  ),
);

const cells = v.pipe(count, v.minValue(1), v.maxValue(2000));
const direction = v.picklist(SPLIT_DIRECTIONS);
const nothing = v.object({});
const pane = { pane_id: text };
/** An id, a number, or a label that only one workspace has. */
const workspace = { workspace_id: text };
/** Where the caller is, which under tmux decides whose terminal moves. */
const origin = v.optional(v.object({ view: optionalText, pane: optionalText }));
/** A terminal id, a pane id, or a name or agent label that only one pane has. */
const target = v.object({ target: text });
/** Default: no limit. */
const timeout_ms = v.optional(v.pipe(count, v.maxValue(MAX_TIMEOUT_MS)));
const variables = v.optional(dictionary(text));
/** A command inherits `caller_env` in place of the server's own, and all panes follow its login. */
const launch = { cwd: optionalText, env: variables, caller_env: variables, focus: optionalFlag };
/** A profile's command stands for the agent's executable, which `argv` may then leave out. */
const command = { argv: v.optional(v.pipe(v.array(text), v.minLength(1))), profile: optionalText };
/** A blank one is most likely a script's unset variable. */
const source = v.pipe(text, v.regex(/\S/, "must not be blank"));
const report = { ...pane, source, agent: text, seq, ancestors };
const conversation = { agent_session_id: optionalText, agent_session_path: optionalText };

/**
 * Every method, with the schemas of its params and result. They check shape only: a value that
 * has an error code of its own (a key name, a metadata limit) is the server's to refuse.
 */
export const methods = {
  ping: { params: nothing, result: results.pong },
  "server.info": { params: nothing, result: results.serverInfo },
  "server.reload_config": { params: nothing, result: results.serverInfo },
  "server.stop": {
    /** `keep_panes` leaves tmux panes running for the next server to adopt. */
    params: v.object({ keep_panes: optionalFlag }),
    result: results.ok,
  },

  /** Says why a process is not watched. Without `pid`: each agent that would report to this server. */
  "watch.explain": {
    params: v.object({ pid: v.optional(v.pipe(count, v.minValue(1))) }),
    result: results.watchExplain,
  },

  "profile.list": { params: nothing, result: results.profileList },

  "workspace.create": {
    /** A command runs in the first pane in place of a shell. A `notice` is printed there first. */
    params: v.object({ ...launch, ...command, label: optionalText, notice: optionalText }),
    result: results.workspaceCreated,
  },
  "workspace.list": { params: nothing, result: results.workspaceList },
  "workspace.focus": { params: v.object({ ...workspace, origin }), result: results.workspaceInfo },
  "workspace.rename": {
    params: v.object({ ...workspace, label: text }),
    result: results.workspaceInfo,
  },
  "workspace.close": { params: v.object(workspace), result: results.ok },

  "pane.list": {
    /** With `outside`, and no workspace, the agents outside Nagi's panes are listed too. */
    params: v.object({ workspace_id: optionalText, outside: optionalFlag }),
    result: results.paneList,
  },
  /** Here `pane_id` may be any target, so that a client can turn a name into an id. */
  "pane.get": { params: v.object(pane), result: results.paneInfo },
  "pane.split": {
    params: v.object({
      ...launch,
      direction,
      target_pane_id: optionalText,
      workspace_id: optionalText,
      ratio: v.optional(v.pipe(v.number(), v.gtValue(0), v.ltValue(1))),
    }),
    result: results.paneInfo,
  },
  "pane.focus": { params: v.object({ ...pane, origin }), result: results.paneInfo },
  "pane.rename": {
    /** An absent or blank `label` removes it. */
    params: v.object({ ...pane, label: optionalText }),
    result: results.paneInfo,
  },
  "pane.close": { params: v.object(pane), result: results.ok },
  "pane.send_text": { params: v.object({ ...pane, text }), result: results.ok },
  "pane.send_keys": { params: v.object({ ...pane, keys: v.array(text) }), result: results.ok },
  "pane.send_input": {
    params: v.object({
      ...pane,
      text: optionalText,
      keys: v.optional(v.array(text)),
      /**
       * Refuses text of over one character while an agent's dialog or menu takes none. `target` is the
       * name by which the caller found the pane: the text is refused too if that agent has left.
       */
      guard: v.optional(v.object({ target: optionalText })),
    }),
    result: results.ok,
  },
  "pane.read": {
    params: v.object({
      ...pane,
      source: v.picklist(READ_SOURCES),
      lines: v.optional(count),
      format: v.optional(readFormatSchema),
    }),
    result: results.paneRead,
  },
  "pane.attach": {
    /** The pane counts as viewed while this connection lasts, and takes the size if given. */
    params: v.object({
      ...pane,
      cols: v.optional(cells),
      rows: v.optional(cells),
      caller_env: variables,
      /** A tmux around the caller has the same prefix, which the status line then says. */
      prefix_taken: optionalFlag,
      /** Asks for `pane_output` events under either engine, and never for a command to run. */
      stream: optionalFlag,
    }),
    result: results.attach,
  },
  "pane.resize": { params: v.object({ ...pane, cols: cells, rows: cells }), result: results.ok },

  "pane.report_agent": {
    params: v.object({
      ...report,
      ...conversation,
      state: agentState,
      message: optionalText,
      turn: v.optional(turnSchema),
      topic: optionalText,
    }),
    result: results.ok,
  },
  "pane.report_agent_session": {
    params: v.object({
      ...report,
      ...conversation,
      session_start_source: optionalText,
      agent_session_fresh: v.optional(v.boolean()),
      agent_args: v.optional(v.array(text)),
    }),
    result: results.ok,
  },
  "pane.release_agent": { params: v.object(report), result: results.ok },
  "pane.clear_agent_authority": {
    params: v.object({ ...pane, source: v.optional(source), seq }),
    result: results.ok,
  },
  "pane.report_metadata": {
    params: v.object({
      ...pane,
      source: text,
      agent: optionalText,
      applies_to_source: optionalText,
      title: optionalText,
      display_agent: optionalText,
      state_labels: v.optional(dictionary(text)),
      /** `null` or a blank value deletes the token. */
      tokens: v.optional(dictionary(v.nullable(text))),
      clear_title: optionalFlag,
      clear_display_agent: optionalFlag,
      clear_state_labels: optionalFlag,
      seq,
      ttl_ms: v.optional(count),
    }),
    result: results.ok,
  },

  "agent.list": { params: nothing, result: results.agentList },
  "agent.get": { params: target, result: results.agentInfo },
  "agent.explain": { params: target, result: results.agentExplain },
  "agent.read": {
    params: v.object({ ...target.entries, turns: v.optional(v.pipe(count, v.minValue(1))) }),
    result: results.agentRead,
  },
  /** Types a prompt once the agent's prompt box is empty, and by default waits for that turn. */
  "agent.ask": {
    params: v.object({
      ...target.entries,
      text: v.pipe(text, v.regex(/\S/, "must not be blank")),
      wait: optionalFlag,
      timeout_ms,
    }),
    result: results.agentTurn,
  },
  /** Picks an option of the agent's question, or declines it. By default it does not wait. */
  "agent.answer": {
    params: v.pipe(
      v.object({
        ...target.entries,
        key: optionalText,
        deny: optionalFlag,
        question_id: optionalText,
        wait: optionalFlag,
        timeout_ms,
      }),
      v.forward(
        v.check(
          ({ key, deny = false }) => (key === undefined) === deny,
          "give it or deny, not both",
        ),
        ["key"],
      ),
    ),
    result: results.agentTurn,
  },
  /** Marking it as read also ends `done`, as a look at the pane does. */
  "agent.mark": {
    params: v.object({ ...target.entries, unread: v.boolean() }),
    result: results.agentInfo,
  },
  "agent.start": {
    params: v.pipe(
      v.object({
        ...launch,
        ...command,
        name: text,
        workspace_id: optionalText,
        tab_id: optionalText,
        split: v.optional(direction),
      }),
      v.forward(
        v.check(({ argv, profile }) => (argv ?? profile) !== undefined, "is required"),
        ["argv"],
      ),
    ),
    result: results.agentStarted,
  },
  /** Focuses the next agent that needs attention: blocked ones first, then done ones. */
  "agent.focus_next": { params: v.object({ origin }), result: results.agentFocused },
  /** Ends an idle agent and resumes it in its pane. One that cannot be resumed is left running. */
  "agent.restart": {
    params: v.object({ ...target.entries, caller_env: variables }),
    result: results.resumed.options[0],
  },

  "host.list": {
    params: v.object({
      /** Tries those that are not connected again, now. */
      retry: optionalFlag,
      /** Gives the first attempts, and those of `retry`, up to 4 s to end. */
      wait: optionalFlag,
      caller_env: variables,
    }),
    result: results.hostList,
  },
  /** Tries to reach a host once, and saves nothing. */
  "host.check": {
    params: v.object({ name: text, command: v.array(text), caller_env: variables }),
    result: results.hostInfo,
  },

  "history.list": {
    /** Each of the `words` must be in the topic, name, directory or branch. */
    params: v.object({ words: v.optional(v.array(text)), agent: optionalText }),
    result: results.historyList,
  },
  /** The agents of this session that have exited or are held, until they are dismissed. */
  "history.left": { params: nothing, result: results.historyList },
  "history.dismiss": { params: v.object({ id: text }), result: results.ok },
  "history.resume": {
    params: v.object({
      /** A conversation's id, a name, or a start that only one id has. */
      target: text,
      /** Resumes one that is held, without the flags that widen the agent's rights. */
      anyway: optionalFlag,
      focus: optionalFlag,
      origin,
      caller_env: variables,
      /** A process that does not keep the old pane from being free. It ends if it runs there. */
      caller_pid: v.optional(count),
    }),
    result: results.resumed,
  },
  "history.forget": {
    params: v.pipe(
      v.object({ id: optionalText, all: optionalFlag }),
      v.forward(
        v.check(({ id, all = false }) => (id === undefined) === all, "give it or all, not both"),
        ["id"],
      ),
    ),
    result: results.historyForgotten,
  },

  "events.subscribe": {
    params: v.object({ subscriptions: v.array(subscriptionSchema) }),
    result: results.subscriptionStarted,
  },
  "events.wait": {
    params: v.object({
      /** Only `pane_agent_status_changed` with both fields can match. */
      match_event: v.object({
        event: text,
        pane_id: optionalText,
        agent_status: v.optional(agentStatus),
      }),
      timeout_ms,
    }),
    result: results.waitMatched,
  },
} as const;

export type Method = keyof typeof methods;

/** What a client passes. */
export type Params<M extends Method> = v.InferInput<(typeof methods)[M]["params"]>;

/** What a server gets: as `Params`, with `seq` always a `bigint`. */
export type ParsedParams<M extends Method> = v.InferOutput<(typeof methods)[M]["params"]>;

export type Result<M extends Method> = v.InferOutput<(typeof methods)[M]["result"]>;

/** A checked request. Testing `method` narrows `params`. */
export type Request<M extends Method = Method> = {
  [Name in M]: { id: string; method: Name; params: ParsedParams<Name> };
}[M];
