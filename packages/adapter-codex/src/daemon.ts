import { once } from "node:events";
import { realpath, stat } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import type { AgentDaemon, DaemonConversation, DaemonRequest } from "@nagi/core";
import manifest from "../package.json";

const SOCKET = "app-server-control/app-server-control.sock";
/** A new daemon may name its requests after its first client, which must be Codex's own. */
const FIRST_CLIENT_MS = 3000;
const LIMITS = { handshakeTimeout: 3000, maxPayload: 16 * 1024 * 1024 };
const WAITS: Readonly<Record<string, string>> = {
  waitingOnApproval: "approval needed",
  waitingOnUserInput: "input needed",
};

interface Status {
  type?: string;
  activeFlags?: string[];
}

interface Thread {
  id: string;
  cwd: string;
  /** In epoch seconds. */
  createdAt: number;
  status?: Status;
  parentThreadId?: string | null;
  /** A side job, such as finding a title. */
  ephemeral?: boolean;
}

interface Message {
  id?: unknown;
  method?: string;
  params?: { threadId?: string; status?: Status; thread?: Thread };
  result?: { data?: string[]; thread?: Thread };
}

/** Only a subagent's own thread says that it waits for an approval. */
function conversationsOf(threads: readonly Thread[]): DaemonConversation[] {
  const family = (thread: Thread): Thread[] => [
    thread,
    ...threads.filter(({ parentThreadId }) => parentThreadId === thread.id).flatMap(family),
  ];
  return threads
    .filter(({ parentThreadId, ephemeral }) => !parentThreadId && !ephemeral)
    .map((thread) => {
      const { id, cwd, createdAt, status } = thread;
      const known = { id, cwd, createdAt: createdAt * 1000 };
      const active = family(thread).filter((each) => each.status?.type === "active");
      const flags = active.flatMap((each) => each.status?.activeFlags ?? []);
      const message = flags.map((flag) => WAITS[flag]).find(Boolean);
      if (message) return { ...known, state: "blocked", message };
      if (active.length > 0) return { ...known, state: flags.length > 0 ? "unknown" : "working" };
      const rests = status?.type === "idle" || status?.type === "systemError";
      return { ...known, state: rests ? "idle" : "unknown" };
    });
}

async function follow({ configDir, signal, onChange }: DaemonRequest): Promise<void> {
  // The link leads to a path that is short enough for a socket.
  const path = await realpath(join(configDir, SOCKET));
  if (Date.now() - (await stat(path)).mtimeMs < FIRST_CLIENT_MS) return;
  const { WebSocket } = await import("ws");
  signal.throwIfAborted();
  const socket = new WebSocket("ws://localhost/", {
    ...LIMITS,
    perMessageDeflate: false,
    createConnection: () => connect(path),
  });
  const threads = new Map<string, Thread>();
  /** The threads that were asked about. Until all have answered, the list is not whole. */
  const unread = new Set<unknown>();
  let listed = false;
  const send = (message: object): void => socket.send(JSON.stringify(message));

  function read(threadId: string): void {
    if (unread.has(threadId)) return;
    unread.add(threadId);
    send({ id: threadId, method: "thread/read", params: { threadId } });
  }

  /** @returns Whether the threads may have changed. */
  function take({ id, method, params, result }: Message): boolean {
    const { threadId = "", status } = params ?? {};
    const known = threads.get(threadId);
    const thread = method === "thread/started" ? params?.thread : result?.thread;
    if (typeof thread?.id === "string") threads.set(thread.id, thread);
    if (method === "thread/closed" || status?.type === "notLoaded") return threads.delete(threadId);
    if (method === "thread/status/changed") {
      if (known) known.status = status;
      else read(threadId);
      return true;
    }
    if (method !== undefined) return thread !== undefined;
    if (id === "hello") {
      send({ method: "initialized" });
      send({ id: "list", method: "thread/loaded/list", params: {} });
    }
    if (id === "list") for (const each of result?.data ?? []) read(each);
    listed ||= id === "list";
    unread.delete(id);
    return true;
  }

  const end = (): void => socket.terminate();
  signal.addEventListener("abort", end);
  socket.on("error", end).on("open", () => {
    const clientInfo = { name: "nagi", version: manifest.version };
    send({ id: "hello", method: "initialize", params: { clientInfo } });
  });
  socket.on("message", (data) => {
    try {
      if (!take(JSON.parse(String(data))) || !listed || unread.size > 0) return;
      const loaded = [...threads.values()].filter(({ status }) => status?.type !== "notLoaded");
      onChange(conversationsOf(loaded));
    } catch {
      // It speaks another language than the one known here, and no state is better than a wrong one.
      end();
    }
  });
  await once(socket, "close").finally(() => signal.removeEventListener("abort", end));
}

/**
 * JSON-RPC over a WebSocket, which Codex marks as experimental. Seen in 0.177.3, where the
 * name of the latest client also ends the User-Agent of the daemon's requests.
 */
export const daemon: AgentDaemon = {
  follow,
  optOutFlags: ["--no-daemon", "--remote"],
  blindSpot: "the question whether to carry out a plan",
};
