import type { Environment, IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import { keptFlags } from "../agents/kept-flags.js";
import { canEnter } from "../panes/directories.js";
import { messageOf } from "../server-error.js";
import type { Services } from "../services.js";
import type { Session } from "../state/pane-state.js";

/** An adapter that never answers must not hold up the other panes. */
const STATUS_TIMEOUT_MS = 3000;

/** How to reopen a session, or why that should not be tried. */
export type ResumePlan = { argv: string[]; env: Environment } | { fault: string };

/** Plans the resumes of one restore, asking each adapter for its status once per profile. */
export class ResumePlanner {
  readonly #services: Services;
  readonly #statuses = new Map<string, Promise<IntegrationStatus | undefined>>();

  constructor(services: Services) {
    this.#services = services;
  }

  async plan(session: Session, cwd: string): Promise<ResumePlan> {
    const adapter = this.#services.catalog.find(session.agent)?.adapter;
    if (!adapter) return { fault: `there is no adapter for ${session.agent}` };
    // Elsewhere, the agent would carry on its work on the wrong files.
    if (!canEnter(cwd)) return { fault: `its directory ${cwd} is gone` };

    // The file may be older than the adapter's lists, or edited.
    const { keepEnv, keepFlags, minimumVersion } = adapter.restore;
    const kept = Object.entries(session.launch?.env ?? {}).filter(([name]) =>
      keepEnv.includes(name),
    );
    // What was unset stays unset: this server may have been started under another profile.
    const env = Object.fromEntries(kept.map(([name, value]) => [name, value ?? undefined]));

    const status = await this.#status(adapter, env);
    const installed = status?.installedVersion ?? (status?.state === "outdated" ? 0 : undefined);
    if (installed !== undefined && installed < minimumVersion) {
      const version = installed === 0 ? "legacy" : `v${installed}`;
      return {
        fault: `the ${adapter.id} integration is outdated (${version} < v${minimumVersion}). Update it with: nagi integration install ${adapter.id}`,
      };
    }
    try {
      const command = adapter.resumeCommand({ id: session.id, path: session.path });
      const argv = [...command, ...keptFlags(session.launch?.flags ?? [], keepFlags)];
      if (command.length === 0 || !argv.every((arg) => typeof arg === "string")) {
        throw new Error("it is not a list of arguments");
      }
      // No engine can start it, and a pane that does not start fails the whole restore.
      if ([...argv, ...Object.values(env)].some((text) => text?.includes("\0"))) {
        return { fault: "its command or one of its variables holds a NUL character" };
      }
      return { argv, env };
    } catch (error) {
      return { fault: `the ${adapter.id} adapter gave no resume command: ${messageOf(error)}` };
    }
  }

  #status(adapter: IntegrationAdapter, env: Environment): Promise<IntegrationStatus | undefined> {
    const key = JSON.stringify([adapter.id, env]);
    const status = this.#statuses.get(key) ?? this.#askStatus(adapter, env);
    this.#statuses.set(key, status);
    return status;
  }

  /** A status that cannot be had is no evidence of an old integration. */
  async #askStatus(
    adapter: IntegrationAdapter,
    env: Environment,
  ): Promise<IntegrationStatus | undefined> {
    let timer: NodeJS.Timeout | undefined;
    try {
      return await Promise.race([
        adapter.status({ env: { ...this.#services.env, ...env } }),
        new Promise<never>((_, reject) => {
          timer = setTimeout(() => reject(new Error("no answer in time")), STATUS_TIMEOUT_MS);
        }),
      ]);
    } catch (error) {
      this.#services.log.error(`checking the ${adapter.id} integration`, error);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }
}
