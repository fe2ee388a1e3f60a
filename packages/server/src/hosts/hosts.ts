import { isDeepStrictEqual } from "node:util";
import type { AgentInfo, HostInfo } from "@nagi/protocol";
import type { Clock } from "../support/clock.js";
import { Feed } from "../support/feed.js";
import { Host, type HostNotification, type HostOwner } from "./host.js";

/** Clients hear of all hosts' changes together, so that many busy hosts cost a dashboard few frames. */
const UPDATE_MS = 200;

export type HostChange =
  | { type: "host_updated"; host: HostInfo }
  | { type: "host_removed"; name: string }
  | { type: "notified"; notification: HostNotification; agent: AgentInfo | undefined };

/** The hosts of `config.toml`, each with its link. */
export class Hosts {
  readonly changes: Feed<HostChange> = new Feed();
  readonly #hosts = new Map<string, Host>();
  readonly #due = new Set<Host>();
  #closed = false;

  constructor(
    private readonly clock: Clock,
    private readonly here: Pick<HostOwner, "env" | "isThisServer">,
  ) {}

  get all(): Host[] {
    return [...this.#hosts.values()];
  }

  /** The host that a target such as `NAME/reviewer` names, and the rest of the target. */
  of(target: string): [Host, string] | undefined {
    const [, name = "", rest = ""] = /^([^/]+)\/(.+)$/s.exec(target) ?? [];
    const host = this.#hosts.get(name);
    return host && [host, rest];
  }

  /** Links these hosts, and drops the others. One whose command is the same keeps its link. */
  set(wanted: Readonly<Record<string, readonly string[]>>): void {
    for (const [name, host] of this.#hosts) {
      if (isDeepStrictEqual(wanted[name], host.command)) continue;
      host.close();
      this.#hosts.delete(name);
      this.changes.publish({ type: "host_removed", name });
    }
    for (const [name, command] of Object.entries(wanted)) {
      if (this.#hosts.has(name) || this.#closed) continue;
      const host = new Host(name, command, {
        ...this.here,
        changed: (changed) => this.#announce(changed),
        notified: (notification, agent) =>
          this.changes.publish({ type: "notified", notification, agent }),
      });
      this.#hosts.set(name, host);
      this.#announce(host);
    }
  }

  /** Tries a host once, and keeps nothing of it. */
  async check(name: string, command: readonly string[]): Promise<HostInfo> {
    const host = new Host(name, command, { ...this.here, changed(): void {}, notified(): void {} });
    await host.attempted();
    const { info } = host;
    host.close();
    return info;
  }

  close(): void {
    this.#closed = true;
    this.set({});
  }

  #announce(host: Host): void {
    if (this.#due.size === 0) this.clock.after(UPDATE_MS, () => this.#publishDue());
    this.#due.add(host);
  }

  #publishDue(): void {
    const due = this.all.filter((host) => this.#due.has(host));
    this.#due.clear();
    for (const { info } of due) this.changes.publish({ type: "host_updated", host: info });
  }
}
