import type { Detection, Finding, IntegrationAdapter, IntegrationStatus } from "@nagi/core";
import {
  changeReportSchema,
  classifyScreen,
  detectionSchema,
  factsSchema,
  findInputFault,
  findingSchema,
  findRuleFault,
  statusSchema,
  turnSchema,
} from "@nagi/core/host";
import * as v from "valibot";
import { AdapterTimeout, callAdapter, callAdapterSync } from "./call.js";
import { checked } from "./checked.js";
import { entryOf, type Manifest } from "./manifest.js";
import type { Method } from "./runner/exchange.js";

/** Seconds for an import and for a call that only reads. */
const QUICK = 10;
/** Seconds for a call that may wait for a lock, or run the agent. */
const SLOW = 60;
/** Seconds for `resumeCommand`, which is synchronous and so holds up its caller. */
const BLOCKING = 5;

const commandSchema = v.pipe(v.array(v.string()), v.nonEmpty("is empty"));

/**
 * Gives a stand-in for a package's adapter, with its facts as checked data. As with a built-in
 * adapter, `detect`, `status` and `diagnose` never throw, so callers may ask all agents at once.
 * @throws Error whose message says what is wrong with the package.
 */
export async function openAdapter(
  directory: string,
  manifest: Manifest,
  warn: (message: string) => void,
): Promise<IntegrationAdapter> {
  const entry = entryOf(directory, manifest);
  const facts = checked(factsSchema, await callAdapter({ entry }, QUICK), "its adapter");
  const rules = facts.screen ?? [];
  const ruleFault = rules.length > 0 && findRuleFault(rules);
  if (ruleFault) throw new Error(`its rules are faulty: ${ruleFault}`);
  const inputFault = findInputFault(facts.input ?? {});
  if (inputFault) throw new Error(`its adapter is faulty: ${inputFault}`);

  async function call<T>(
    method: Method,
    argument: unknown,
    schema: v.GenericSchema<unknown, T>,
    seconds: number,
  ): Promise<T> {
    const result = await callAdapter({ entry, method, argument }, seconds);
    return checked(schema, result, `the result of ${method}`);
  }
  /** Each call is a process, so an adapter that keeps no transcript is asked only once. */
  function transcriptReader<T>(
    method: Method,
    schema: v.GenericSchema<unknown, T>,
  ): (request: unknown) => Promise<T[] | undefined> {
    let keepsOne = true;
    return async (request) => {
      if (!keepsOne) return undefined;
      const result = await call(method, request, v.optional(v.array(schema)), QUICK);
      keepsOne = result !== undefined;
      return result;
    };
  }
  const failed = (method: Method, { message }: Error): string =>
    `${manifest.name} failed in ${method}: ${message}`;
  const fix = `Update the package, or run \`nagi adapter remove ${facts.id}\`.`;
  let hang: AdapterTimeout | undefined;

  return {
    ...facts,
    addedFrom: manifest.name,
    install: (context) => call("install", context, changeReportSchema, SLOW),
    uninstall: (context) => call("uninstall", context, changeReportSchema, SLOW),
    classifyScreen: (screen) => classifyScreen(rules, screen),
    readTurns: transcriptReader("readTurns", turnSchema),
    readTopics: transcriptReader("readTopics", v.string()),

    detect: (context) =>
      call("detect", context, detectionSchema, QUICK).catch((error): Detection => {
        warn(`${failed("detect", error)}. ${fix}`);
        return { found: false, configDir: "", configDirExists: false };
      }),

    status: (context) =>
      call("status", context, statusSchema, QUICK).catch(
        (error): IntegrationStatus => ({
          state: "broken",
          path: directory,
          version: facts.version,
          reason: failed("status", error),
          warnings: [],
        }),
      ),

    diagnose: (context) =>
      call("diagnose", context, v.array(findingSchema), SLOW).catch((error): Finding[] => [
        { check: "adapter", level: "error", message: failed("diagnose", error), fix },
      ]),

    resumeCommand(argument): string[] {
      // A restore of many panes waits for a hang only once.
      if (hang) throw hang;
      try {
        const result = callAdapterSync({ entry, method: "resumeCommand", argument }, BLOCKING);
        return checked(commandSchema, result, "the result of resumeCommand");
      } catch (error) {
        if (error instanceof AdapterTimeout) hang = error;
        throw error;
      }
    },
  };
}
