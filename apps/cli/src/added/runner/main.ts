// A process that imports one added adapter, makes one call, answers and ends.
import { writeFileSync } from "node:fs";
import { register } from "node:module";
import { json } from "node:stream/consumers";
import type { IntegrationError } from "@nagi/core";
import { ANSWER_FD, type Answer, type Call, type Entry, METHODS } from "./exchange.js";

const exit = process.exit.bind(process);

function finish(answer: Answer): never {
  writeFileSync(ANSWER_FD, JSON.stringify(answer));
  return exit(0);
}

function fail(error: unknown): never {
  const { name, message, fix, file, line }: Partial<IntegrationError> = Object(error);
  const details = name === "IntegrationError" && fix ? { fix, file, line } : undefined;
  return finish({ fault: String(message || error), details });
}

async function importAdapter(entry: Entry): Promise<Record<string, unknown>> {
  register("./adapter-resolve.mjs", import.meta.url, { data: entry });
  let printed = "";
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (chunk): boolean => {
      printed += chunk;
      return true;
    };
  }
  const { default: adapter } = await import(entry.specifier);
  if (printed) throw new Error(`it prints when imported: ${printed.trim()}`);
  if (typeof adapter !== "object" || adapter === null) {
    throw new Error("its default export is not an adapter");
  }
  const missing = METHODS.find((method) => typeof adapter[method] !== "function");
  if (missing) throw new Error(`its default export has no ${missing} method`);
  return adapter;
}

process.on("uncaughtException", fail);
try {
  const { entry, method, argument } = (await json(process.stdin)) as Call;
  const adapter = await importAdapter(entry);
  const act = adapter[method ?? ""] as ((input: unknown) => unknown) | undefined;
  // As JSON, an adapter is its facts.
  finish({ value: method ? await act?.call(adapter, argument) : adapter });
} catch (error) {
  fail(error);
}
