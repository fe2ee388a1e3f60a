#!/usr/bin/env node
// The `nagi` command: it only loads the bundles that tsup.config.ts makes.
import Module from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** The names of the quick bundles. The build fills them in. */
declare const QUICK_BUNDLES: string[];

/**
 * What the bundles import on every run and call on few. Together they take as long as a command.
 * Import these by name: `import * as` would find nothing to copy.
 */
const RARELY_USED = /^node:(child_process|crypto|fs\/promises|os|readline|worker_threads)$/;

function requireWhenUsed(id: string): unknown {
  // Loading it as a module reads all its properties, which opens standard input.
  if (id === "process" || id === "node:process") return process;
  if (!QUICK_BUNDLES.includes(id) && !RARELY_USED.test(id)) return require(id);
  return new Proxy({}, { get: (_, name): unknown => Reflect.get(loadOnce(id), name) });
}

const loaded = new Map<string, object>();

function loadOnce(id: string): object {
  if (!loaded.has(id)) loaded.set(id, QUICK_BUNDLES.includes(id) ? runBundle(id) : require(id));
  return loaded.get(id) as object;
}

function runBundle(name: string): object {
  const module = { exports: {} };
  require(join(__dirname, `${name}.cjs`))(module, module.exports, requireWhenUsed, load);
  return module.exports;
}

/** Stands in for `import()` inside a quick bundle. */
async function load(name: string): Promise<unknown> {
  if (QUICK_BUNDLES.includes(name)) return loadOnce(name);
  return import(pathToFileURL(join(__dirname, `${name}.mjs`)).href);
}

// Node has this from 22.8 on.
(Module as { enableCompileCache?(): void }).enableCompileCache?.();
void load("main");
