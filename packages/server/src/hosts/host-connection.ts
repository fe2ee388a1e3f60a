import * as wire from "@nagi/protocol";
import * as v from "valibot";
import { plainText } from "../support/plain-text.js";
import { HostFault } from "./command.js";
import type { Link } from "./link.js";
import { fromHost, hostSentence } from "./untrusted.js";

/** Events that nobody reads would pile up. */
const MAX_UNREAD_BYTES = 2 * wire.MAX_PIPE_LINE_BYTES;
const MAX_MESSAGE_LENGTH = 500;

/** A connection to a host's socket. All that it gives has been checked and made plain. */
export class HostConnection {
  readonly #connection: wire.Connection;
  #readsEvents = false;

  constructor(private readonly link: Link) {
    let unread = 0;
    const stream = link.open().on("data", ({ length }: Buffer) => {
      unread += length;
      if (unread > MAX_UNREAD_BYTES && !this.#readsEvents) link.end(link.garbled());
    });
    this.#connection = new wire.Connection(link.name, stream);
  }

  /** @throws ApiError if the host refuses, else HostFault. */
  async request<M extends wire.Method>(
    method: M,
    params: wire.Params<M>,
    timeoutMs = Infinity,
  ): Promise<wire.Result<M>> {
    try {
      const result = await this.#connection.request(method, params, { timeoutMs });
      return this.#checked<unknown>(wire.methods[method].result, result) as wire.Result<M>;
    } catch (error) {
      if (!(error instanceof wire.ApiError)) throw this.#explain(error);
      const code = wire.ERROR_CODES.includes(error.code) ? error.code : "internal_error";
      const { name } = this.link;
      const message = plainText(hostSentence(name, error.message), MAX_MESSAGE_LENGTH, " ");
      throw new wire.ApiError(code, `on ${name}: ${message}`);
    }
  }

  /** @throws HostFault */
  async *events(): AsyncGenerator<wire.NagiEvent> {
    this.#readsEvents = true;
    try {
      for await (const event of this.#connection) {
        const checked = this.#checked(wire.eventSchema, event);
        // A pane's output needs its sequences, so whoever attaches must filter it.
        if (checked.event === "pane_output")
          checked.data.text = (event as typeof checked).data.text;
        yield checked;
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  close(): void {
    this.#connection.close();
  }

  #checked<Output>(schema: v.GenericSchema<unknown, Output>, message: unknown): Output {
    return fromHost(this.link.name, v.parse(schema, message, { abortEarly: true }));
  }

  /** A connection that closes while its link stands means that the server there has gone. */
  #explain(error: unknown): HostFault {
    const { link } = this;
    const code = error instanceof wire.ConnectionError ? error.code : "bad_answer";
    if (code !== "closed") link.end(code === "no_answer" ? link.lost() : link.garbled());
    return link.fault ?? noServer(link.name);
  }
}

export function noServer(name: string): HostFault {
  return new HostFault(`No Nagi server runs on ${name}. Start it there with: nagi server start`);
}
