import { createConnection } from "node:net";
import type { Report } from "@nagi/protocol";

const REPLY_TIMEOUT_MS = 2000;
const FLUSH_TIMEOUT_MS = 750;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 2000;
const MAX_QUEUED = 128;

/** Delivers reports one at a time, in order. Only `flush` keeps the process alive. */
export interface Outbox {
  add(report: Report): void;
  flush(): Promise<void>;
}

/** Resolves with whether the server answered. A refusal is an answer: repeating would not help. */
function deliver(socketPath: () => string, report: Report): Promise<boolean> {
  return new Promise<boolean>((resolve) => {
    const line = `${JSON.stringify({ id: `${report.params.source}:${report.params.seq}`, ...report })}\n`;
    // A connection per request, because some servers close after the first reply.
    const socket = createConnection({ path: socketPath() });
    const finish = (answered: boolean): void => {
      clearTimeout(deadline);
      socket.destroy();
      resolve(answered);
    };
    const deadline = setTimeout(finish, REPLY_TIMEOUT_MS, false).unref();
    socket.unref();
    socket.on("connect", () => socket.write(line));
    socket.on("data", () => finish(true));
    socket.on("error", () => finish(false));
    socket.on("close", () => finish(false));
  }).catch(() => false);
}

/**
 * What is still worth saying after a delay: the newest conversation and the last report. The latest
 * `working` stays as well, so that a turn that ran while the server was away shows as done.
 */
function stillRelevant(queue: Report[]): Report[] {
  const session = queue.findLastIndex(({ method }) => method === "pane.report_agent_session");
  const working = queue.findLastIndex(
    ({ params }) => "state" in params && params.state === "working",
  );
  return queue.filter(
    (_, index) =>
      index === session || index === queue.length - 1 || (index === working && index > session),
  );
}

export function createOutbox(socketPath: () => string): Outbox {
  let queue: Report[] = [];
  let sending: Promise<void> | undefined;
  let retry: NodeJS.Timeout | undefined;
  let retryMs = FIRST_RETRY_MS;

  async function sendQueued(): Promise<void> {
    for (let report = queue.shift(); report; report = queue.shift()) {
      if (!(await deliver(socketPath, report))) {
        queue = stillRelevant([report, ...queue]);
        retry = setTimeout(send, retryMs).unref();
        retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
        break;
      }
      retryMs = FIRST_RETRY_MS;
    }
    sending = undefined;
  }

  function send(): void {
    if (sending || queue.length === 0) return;
    clearTimeout(retry);
    sending = sendQueued();
  }

  return {
    add(report): void {
      queue.push(report);
      if (queue.length > MAX_QUEUED) queue = stillRelevant(queue);
      send();
    },
    async flush(): Promise<void> {
      send();
      let deadline: NodeJS.Timeout | undefined;
      const timedOut = new Promise((resolve) => {
        deadline = setTimeout(resolve, FLUSH_TIMEOUT_MS);
      });
      await Promise.race([sending, timedOut]);
      clearTimeout(deadline);
    },
  };
}
