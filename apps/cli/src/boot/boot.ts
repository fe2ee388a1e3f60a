#!/usr/bin/env node
// The `nagi` command: it only loads the bundles that tsup.config.ts makes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { compileWithCache } from "./code-cache.js";

/** The hash of each quick bundle's text, by name. The build fills it in. */
declare const QUICK_BUNDLES: Record<string, string>;

/**
 * What the bundles import on every run and call on few. Together they take as long as a command.
 * Import these by name: `import * as` would find nothing to copy.
 */
const RARELY_USED = /^node:(child_process|crypto|fs\/promises|os|readline|worker_threads)$/;

function requireWhenUsed(id: string): unknown {
  // Loading it as a module reads all its properties, which opens standard input.
  if (id === "process" || id === "node:process") return process;
  if (!RARELY_USED.test(id)) return require(id);
  return new Proxy({}, { get: (_, name) => require(id)[name] });
}

/** Stands in for `import()` inside a quick bundle. */
async function load(name: string): Promise<unknown> {
  const hash = QUICK_BUNDLES[name];
  if (!hash) return import(pathToFileURL(join(__dirname, `${name}.mjs`)).href);
  const filename = join(__dirname, `${name}.cjs`);
  const script = compileWithCache(readFileSync(filename, "utf8"), { filename, name, hash });
  const module = { exports: {} };
  script.runInThisContext()(module, requireWhenUsed, load);
  return module.exports;
}

void load("main");
