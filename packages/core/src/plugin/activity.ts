import type { Reporter } from "./reporter.js";

/**
 * What an agent has under way, by keys of the caller's choosing. Each call reports the state that
 * follows: blocked while any prompt is open, else working while any task runs, else idle.
 */
export interface Activity {
  /** A task, such as a turn or a compaction, has begun. Repeating it is safe. */
  start(task: string): void;
  /** The task is over, and with it the prompts that it left open. */
  finish(task: string): void;
  /** The user must answer. The prompt closes with `task`, if one is named. */
  ask(prompt: string, details?: { message?: string; task?: string }): void;
  answer(prompt: string): void;
  /** Reports the present state: at start-up, or after a change of conversation. */
  report(): void;
}

/**
 * Derives the state from overlapping tasks and prompts, so that the first of two parallel
 * approvals does not unblock the pane, and a dialog opened while idle returns to idle.
 */
export function trackActivity(reporter: Pick<Reporter, "state">): Activity {
  const tasks = new Set<string>();
  const prompts = new Map<string, { message?: string; task?: string }>();

  function report(): void {
    const [oldest] = prompts.values();
    if (oldest) reporter.state("blocked", oldest.message);
    else reporter.state(tasks.size > 0 ? "working" : "idle");
  }

  return {
    start(task): void {
      tasks.add(task);
      report();
    },
    finish(task): void {
      tasks.delete(task);
      for (const [prompt, details] of prompts) {
        if (details.task === task) prompts.delete(prompt);
      }
      report();
    },
    ask(prompt, details = {}): void {
      prompts.set(prompt, details);
      report();
    },
    answer(prompt): void {
      prompts.delete(prompt);
      report();
    },
    report,
  };
}
