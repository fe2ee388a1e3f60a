// Module hooks of the runner's process.
import type { InitializeHook, ResolveHook } from "node:module";
import type { Entry } from "./exchange.js";

/**
 * An added adapter gets the CLI's own copies of these. So none is ever installed from a registry,
 * and the hook that it writes is the one that this server reads. tsup.config.ts builds the files.
 */
const PROVIDED = /^@nagi\/(core|core\/plugin|protocol|protocol\/client)$/;

let entry: Entry;

export const initialize: InitializeHook<Entry> = (data) => {
  entry = data;
};

export const resolve: ResolveHook = (specifier, context, next) => {
  const [, provided] = PROVIDED.exec(specifier) ?? [];
  if (provided) {
    return next(new URL(`provided-${provided.replace("/", "-")}.mjs`, import.meta.url).href);
  }
  // Seen from inside, a package's own name leads through its `exports`.
  const parentURL = specifier === entry.specifier ? entry.manifestUrl : context.parentURL;
  return next(specifier, { ...context, parentURL });
};
