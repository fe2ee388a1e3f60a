import { ApiError, type Method, type Params, type Result } from "@nagi/protocol";
import { HostFault } from "../hosts/command.js";
import type { Host } from "../hosts/host.js";
import type { HostConnection } from "../hosts/host-connection.js";
import type { Hosts } from "../hosts/hosts.js";
import { drawingFilter } from "../hosts/untrusted.js";
import type { Client } from "../socket/client-connection.js";
import type { Clock } from "../support/clock.js";
import { type Handlers, OK } from "./handlers.js";
import { briefly } from "./host-methods.js";

const READING = ["agent.get", "agent.explain", "agent.read", "pane.get", "pane.read"] as const;
/** The methods that take `NAME/TARGET`. */
const FORWARDED = [
  ...READING,
  ...(["agent.ask", "agent.answer", "agent.mark", "agent.restart"] as const),
  ...(["pane.send_text", "pane.send_keys", "pane.send_input", "pane.rename"] as const),
  ...(["pane.close", "pane.attach", "pane.resize"] as const),
];

type Forwarded = (typeof FORWARDED)[number];
type Addressed = { target?: string; pane_id?: string; guard?: { target?: string } };

/**
 * Gives handlers that pass a request for `NAME/TARGET` on to that host.
 * @param isLocal Whether a pane here goes by this whole target. It then keeps it, unless the host
 * has an agent that fits too.
 */
export function forwardToHosts(
  handlers: Handlers,
  hosts: Hosts,
  isLocal: (target: string) => boolean,
  clock: Clock,
): Handlers {
  const attached = new WeakMap<Client, { paneId: string; connection: HostConnection }>();

  async function forward(
    method: Forwarded,
    params: Params<Forwarded>,
    address: string,
    host: Host,
    client: Client,
  ): Promise<Result<Method>> {
    const current = attached.get(client);
    if (current?.paneId === address && (method === "pane.send_text" || method === "pane.resize")) {
      // Typing does not wait for a round trip per key. A fault ends the attachment.
      current.connection.request(method, params as never).catch(() => {});
      return OK;
    }
    if (current && method === "pane.attach") {
      throw new ApiError("invalid_request", "this connection is already attached to a pane");
    }
    if (host.state === "connecting") await briefly(host.attempted(), clock);
    const connection = host.connect();
    // A caller that leaves takes its prompt back, there as here.
    const letGo = client.hold(() => connection.close());
    try {
      const result: Result<Method> = await connection.request(method, params);
      if (result.type === "attach_command") {
        const old = `The server on ${host.name} is too old for this. Run there: nagi server restart`;
        throw new ApiError("host_unavailable", old);
      }
      if (result.type !== "attach_started") return result;
      attached.set(client, { paneId: address, connection });
      client.afterAnswer(() => void relayOutput(connection, address, client));
      return result;
    } catch (error) {
      if (!(error instanceof HostFault)) throw error;
      const reads = (READING as readonly Method[]).includes(method);
      const doubt = reads ? "" : " The request may have arrived, so look before you repeat it.";
      throw new ApiError("host_unavailable", error.message.replace(/\.?$/, ".") + doubt);
    } finally {
      if (attached.get(client)?.connection !== connection) {
        letGo();
        connection.close();
      }
    }
  }

  const entries = FORWARDED.map((method) => {
    const handler = (params: Addressed, client: Client): unknown => {
      const key = params.target === undefined ? "pane_id" : "target";
      const address = params[key] ?? "";
      const [host, rest] = hosts.of(address) ?? [];
      if (!host) return handlers[method](params as never, client);
      if (isLocal(address)) {
        if (!host.has(address)) return handlers[method](params as never, client);
        const both = `${address} is a pane of ${host.name}, and the name of one here; rename that`;
        throw new ApiError("agent_target_ambiguous", both);
      }
      const guarded = params.guard?.target;
      const theirs = {
        ...params,
        [key]: rest,
        ...(guarded !== undefined && { guard: { target: hosts.of(guarded)?.[1] } }),
        // It may hold the user's keys.
        caller_env: undefined,
        // A host never names a command to run here.
        ...(method === "pane.attach" && { stream: true, prefix_taken: undefined }),
      };
      return forward(method, theirs as Params<Forwarded>, address, host, client);
    };
    return [method, handler];
  });
  return { ...handlers, ...Object.fromEntries(entries) };
}

/** Passes on a pane's output and its end, and no other event. */
async function relayOutput(from: HostConnection, pane_id: string, client: Client): Promise<void> {
  const filter = drawingFilter();
  try {
    for await (const event of from.events()) {
      if (event.event === "pane_closed") client.send(event);
      if (event.event !== "pane_output") continue;
      const text = filter(event.data.text);
      client.send({ event: "pane_output", data: { type: "pane_output", pane_id, text } });
    }
  } catch {
    // The host's own state says why.
  }
  client.end();
}
