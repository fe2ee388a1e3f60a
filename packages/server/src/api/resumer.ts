import { ApiError, type Hold, type ParsedParams } from "@nagi/protocol";
import { type HistoryRecord, recordKey } from "../conversations/history-format.js";
import { whileClaimed } from "../conversations/other-sessions.js";
import { resumeEnvironments } from "../conversations/resume-environments.js";
import { type Resume, type ResumePlan, ResumePlanner } from "../conversations/resume-plan.js";
import { holdsConversation } from "../model/conversation.js";
import { endJob } from "../process/end-processes.js";
import type { History } from "../subscribers/history.js";
import type { Saver } from "../subscribers/saver.js";
import { findProgram } from "../support/paths.js";
import { plainText } from "../support/plain-text.js";
import { takeTurns } from "../support/turns.js";
import type { Knowledge } from "../tracking/senses.js";
import { checkVariables, type Variables } from "../workspaces/environment.js";
import { hasOnlyAgent, isFree, runsConversation } from "../workspaces/occupants.js";
import type { Pane } from "../workspaces/pane.js";
import type { Panes } from "../workspaces/panes.js";
import { reopenInNewPane, reopenInPlace } from "../workspaces/reopen.js";

const MAX_REASON_LENGTH = 1000;

type Request = Pick<ParsedParams<"history.resume">, "anyway" | "caller_env" | "caller_pid">;
type Plan = Resume & { cwd: string };

export interface Resumed {
  pane: Pane;
  notes: string[];
  wasRunning?: true;
}

/** Reopens conversations on request, by the plan of a restore, and never one that runs. */
export class Resumer {
  /** From the last check to the start, so that two requests cannot both find a conversation closed. */
  readonly #inTurn = takeTurns();

  constructor(
    private readonly panes: Panes,
    private readonly history: History,
    private readonly saver: Saver,
    private readonly knowledge: Knowledge,
  ) {}

  /** @throws ApiError */
  async resume(record: HistoryRecord, request: Request): Promise<Resumed | { hold: Hold }> {
    const { inspector } = this.panes;
    const running = await this.#inTurn(() => this.#findRunning(record));
    if (running) return running;
    const plan = await this.#plan(record, request);
    const reopen = async (): Promise<Resumed | { hold: Hold }> => {
      if (!("fault" in plan)) return this.#started(await this.#reopen(record, plan, request), plan);
      if (plan.hold) return { hold: plan.hold };
      throw refusal(`cannot resume ${record.conversation.agent}: ${plan.fault}`);
    };
    return this.#inTurn(
      async () =>
        (await this.#findRunning(record)) ??
        whileClaimed(this.history.store, inspector, record.conversation, reopen),
    );
  }

  /** Ends an idle agent and resumes it. Nothing is ended unless the resume can be started. @throws ApiError */
  async restart(pane: Pane, caller_env: Variables | undefined): Promise<Resumed> {
    const { panes } = this;
    const { inspector } = panes;
    await pane.agent.refresh();
    const { record, pid } = this.#checkIdle(pane);
    const plan = await this.#plan(record, { caller_env });
    if ("fault" in plan)
      throw refusal(
        `the agent in pane ${pane.id} could not be resumed, so it was left running: ${plan.fault}`,
      );

    const endAgent = async (): Promise<boolean> => {
      const inPlace = await hasOnlyAgent(inspector, pane, pid);
      await pane.agent.processWatch?.look();
      const now = this.#checkIdle(pane);
      if (
        now.pid !== pid ||
        recordKey(now.record.conversation) !== recordKey(record.conversation)
      ) {
        throw new ApiError(
          "agent_not_idle",
          `the agent in pane ${pane.id} has changed meanwhile, so it was left running`,
        );
      }
      await (inPlace ? reopenInPlace(panes, pane, record, plan) : endJob(inspector, pid));
      return inPlace;
    };
    return this.#inTurn(async () => {
      if (await pane.agent.inTurn(endAgent)) return this.#started(pane, plan);
      // The shell's other jobs go on, so the agent moves out.
      await pane.agent.refresh();
      const beside = panes.registry.has(pane) ? pane : undefined;
      return this.#started(await reopenInNewPane(panes, record, plan, beside), plan);
    });
  }

  #checkIdle(pane: Pane): { record: HistoryRecord; pid: number } {
    const { run, shown, confirmed, resuming } = this.panes.registry.pane(pane.id).agent.state;
    if (!run && !resuming)
      throw new ApiError("agent_not_running", `no agent runs in pane ${pane.id}`);
    if (!run || (shown.status !== "idle" && shown.status !== "done")) {
      const status = !run
        ? "starting"
        : shown.status === "unknown"
          ? "not known to be idle"
          : shown.status;
      throw new ApiError(
        "agent_not_idle",
        `the agent in pane ${pane.id} is ${status}, so it was left running`,
      );
    }
    const record = confirmed || run.resumed ? this.history.kept.get(pane)?.record : undefined;
    if (!record)
      throw refusal(
        `the agent in pane ${pane.id} has not named its conversation, so it was left running`,
      );
    return { record, pid: run.pid };
  }

  async #findRunning({ conversation }: HistoryRecord): Promise<Resumed | undefined> {
    const find = (): Pane[] =>
      this.panes.registry.listRows().filter((pane) => runsConversation(pane, conversation));
    // It may have left a moment ago.
    await Promise.all(find().map(({ agent }) => agent.refresh()));
    const [pane] = find();
    if (pane?.guest) {
      const message = `the conversation is open in ${pane.id}, outside Nagi's panes. End it there first`;
      throw new ApiError("conversation_open_elsewhere", message);
    }
    return pane && { pane, notes: [], wasRunning: true };
  }

  async #plan(
    { conversation, cwd }: HistoryRecord,
    { caller_env, anyway }: Request,
  ): Promise<ResumePlan> {
    const { settings, log } = this.knowledge;
    const { environments } = this.panes;
    checkVariables(caller_env);
    environments.followLogin(caller_env);
    // A profile that was added to lift a hold needs no reload.
    await settings.readProfiles();
    const shell = resumeEnvironments(environments.inherited(caller_env), log);
    const plan = await new ResumePlanner(settings, shell, log).plan(conversation, cwd, anyway);
    if ("fault" in plan) return plan;
    const [program = ""] = plan.argv;
    return findProgram(program, plan.cwd, plan.env.PATH)
      ? plan
      : { cwd, fault: `${program} is not an executable file, nor on PATH` };
  }

  async #reopen(record: HistoryRecord, plan: Plan, { caller_pid }: Request): Promise<Pane> {
    const { panes } = this;
    const { registry, inspector } = panes;
    const { conversation } = record;
    const old =
      record.session === this.history.store.session
        ? registry.panes.get(record.pane_id)
        : undefined;
    // One that has been given another name is there for something else.
    if (
      old &&
      (old.name ?? record.name) === record.name &&
      (await isFree(inspector, old, conversation, caller_pid))
    ) {
      const reused = await old.agent.inTurn(async () => {
        if (!registry.has(old) || old.agent.state.run) return false;
        await reopenInPlace(panes, old, record, plan);
        return true;
      });
      if (reused) return old;
    }
    return reopenInNewPane(panes, record, plan);
  }

  async #started(pane: Pane, { notes }: Plan): Promise<Resumed> {
    const { registry } = this.panes;
    const { conversation } = pane.agent.state;
    // Other sessions learn from the history which process has the conversation now.
    await pane.agent.refresh().catch(() => undefined);
    if (registry.has(pane)) this.history.follow(pane, true);
    for (const { agent } of registry.listPanes().filter((other) => other !== pane)) {
      const isLeftBehind =
        conversation && holdsConversation(agent.state, conversation.agent, conversation);
      if (isLeftBehind && !agent.state.run) agent.dispatch({ type: "clear" });
    }
    await this.saver.saved();
    return { pane, notes };
  }
}

function refusal(reason: string): ApiError {
  return new ApiError("cannot_resume", plainText(reason, MAX_REASON_LENGTH));
}
