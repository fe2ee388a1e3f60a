import type { Method, ParsedParams, Result } from "@nagi/protocol";
import type { Client } from "../socket/client-connection.js";

/** Implementations of the methods `M`. To refuse a request, they throw an `ApiError`. */
export type Handlers<M extends Method = Method> = {
  [Name in M]: (params: ParsedParams<Name>, client: Client) => Result<Name> | Promise<Result<Name>>;
};

/** The methods whose name starts with `Prefix`. */
export type MethodsOf<Prefix extends string> = Extract<Method, `${Prefix}${string}`>;

export const OK = { type: "ok" } as const;
