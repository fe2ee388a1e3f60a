import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Script } from "node:vm";

interface Bundle {
  filename: string;
  name: string;
  /** V8 tells one source from another only by its length. */
  hash: string;
}

/**
 * Compiles a bundle once for each release of Nagi and Node, and keeps V8's bytecode for later
 * runs. Node 20 has no such cache of its own. Without a usable cache, a run is only slower.
 */
export function compileWithCache(source: string, { filename, name, hash }: Bundle): Script {
  const folder = attempt(cacheFolder);
  if (!folder) return new Script(source, { filename });
  // V8 rejects bytecode made under other flags, and some callers set them while others do not.
  const flags = process.env.NODE_OPTIONS || process.execArgv.length > 0 ? "-flags" : "";
  const file = join(folder, `${name}-${process.version}-${process.arch}${flags}.v8`);
  const stored = attempt(() => readFileSync(file));
  if (stored?.toString("latin1", 0, hash.length) === hash) {
    const script = new Script(source, { filename, cachedData: stored.subarray(hash.length) });
    // The next run renews it. This one would get V8's copy of the script just made, not a whole one.
    if (script.cachedDataRejected) attempt(() => rmSync(file));
    return script;
  }

  const draft = `${file}.${process.pid}`;
  const script = attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // Fails before the work of compiling, where nothing can be written.
    writeFileSync(draft, hash, { mode: 0o600 });
    const whole = compileWhole(source, filename);
    writeFileSync(draft, whole.createCachedData(), { flag: "a", flush: true });
    renameSync(draft, file);
    return whole;
  });
  if (script) return script;
  attempt(() => rmSync(draft));
  return new Script(source, { filename });
}

/** V8 compiles a function at its first call, which would leave most of them out of the cache. */
function compileWhole(source: string, filename: string): Script {
  const v8: typeof import("node:v8") = require("node:v8");
  v8.setFlagsFromString("--no-lazy");
  try {
    return new Script(source, { filename });
  } finally {
    v8.setFlagsFromString("--lazy");
  }
}

function cacheFolder(): string | undefined {
  const { XDG_CACHE_HOME: given = "", HOME: home = "", NODE_DISABLE_COMPILE_CACHE } = process.env;
  const base = isAbsolute(given) ? given : home;
  // Under sudo, another user's cache must be neither run nor written to.
  const ours = isAbsolute(base) && statSync(base).uid === process.geteuid?.();
  if (!ours || NODE_DISABLE_COMPILE_CACHE) return undefined;
  return base === given ? join(base, "nagi") : join(base, ".cache", "nagi");
}

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
