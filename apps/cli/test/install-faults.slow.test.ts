import { execFile } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { homeWith } from "./config-homes.js";

const CLI = fileURLToPath(new URL("../dist/nagi.js", import.meta.url));
const DISK_FAULT = new URL("fixtures/disk-fault.mjs", import.meta.url).href;
const SCRIPT = "nagi-agent-state.sh";
// A script and two config files: the most that any integration writes.
const CASE = "codex/codex-hooks-and-trusted-hook";

function run([command, ...args], env) {
  return new Promise((resolve) => {
    // Node's compile cache would take the faults that are meant for the configs.
    execFile(
      command,
      args,
      { env: { ...env, NODE_DISABLE_COMPILE_CACHE: "1" } },
      (error, _stdout, stderr) => resolve({ outcome: error?.signal ?? error?.code ?? 0, stderr }),
    );
  });
}

function runWithFault(verb, { adapter, context }, fault, step) {
  const argv = [process.execPath, "--import", DISK_FAULT, CLI, "integration", verb, adapter.id];
  return run(argv, { ...context.env, FAULT: fault, FAULT_AT: `${step}` });
}

const HOOK = { name: CASE, config: "hooks.json", mention: SCRIPT, needs: [SCRIPT] };
const PLUGIN = {
  name: "hermes/flow-list",
  config: "config.yaml",
  mention: "nagi-agent-state",
  needs: ["__init__.py", "plugin.yaml"].map((file) => `plugins/nagi-agent-state/${file}`),
};

test.for(
  [HOOK, PLUGIN].flatMap((each) => ["install", "uninstall"].map((verb) => ({ ...each, verb }))),
)(
  "an $verb killed at any write leaves whole files, and can be finished: $name",
  { timeout: 300_000 },
  async ({ verb, name, config, mention, needs }) => {
    const home = await homeWith(name);
    const { adapter, context, dir, files } = home;
    const prepare = async () => {
      home.reset();
      if (verb === "uninstall") await adapter.install(context);
    };
    await prepare();
    const before = files();
    await adapter[verb](context);
    const after = files();

    let step = 1;
    for (; ; step++) {
      await prepare();
      const { outcome } = await runWithFault(verb, home, "kill", step);
      if (outcome === 0) break;
      expect(outcome).toBe("SIGKILL");
      const left = files();
      for (const file of Object.keys({ ...before, ...after })) {
        expect([before[file], after[file]]).toContain(left[file]);
      }
      if (left[config].includes(mention)) expect(needs.filter((file) => !left[file])).toEqual([]);

      // Spares the test the wait for the lock to expire.
      utimesSync(join(dir, ".nagi.lock"), 0, 0);
      await adapter[verb](context);
      expect(files()).toEqual(after);
      expect(existsSync(join(dir, ".nagi.lock"))).toBe(false);
    }
    expect(step).toBeGreaterThan(4);
  },
);

test("a disk that fills at any write changes nothing", async () => {
  const home = await homeWith("droid/older-nagi-in-hooks-json");
  const before = home.files();
  let step = 1;
  for (; ; step++) {
    const { outcome, stderr } = await runWithFault("install", home, "full", step);
    if (outcome === 0) break;
    expect([outcome, stderr]).toEqual([1, expect.stringContaining("the disk is full")]);
    expect(home.files()).toEqual(before);
    expect(readdirSync(home.dir).sort()).toEqual(Object.keys(before).sort());
  }
  expect(step).toBeGreaterThan(6);
});

test("a write that the system cuts short changes nothing", async () => {
  const { context, dir, files } = await homeWith(CASE);
  appendFileSync(join(dir, "config.toml"), "# padding\n".repeat(100_000));
  const before = files();
  const limited = ["/bin/sh", "-c", 'ulimit -f 500; exec "$@"', "sh", process.execPath, CLI];
  const { outcome, stderr } = await run(
    [...limited, "integration", "install", "codex"],
    context.env,
  );
  expect([outcome, stderr]).toEqual([1, expect.stringContaining("config.toml cannot be written")]);
  expect(files()).toEqual(before);
});

test("installs at the same time all succeed, and give the result of one", async () => {
  const { adapter, context, reset, files } = await homeWith(CASE);
  await adapter.install(context);
  const expected = files();
  reset();
  const argv = [process.execPath, CLI, "integration", "install", "codex"];
  const results = await Promise.all([1, 2, 3].map(() => run(argv, context.env)));
  expect(results.map(({ outcome }) => outcome)).toEqual([0, 0, 0]);
  expect(files()).toEqual(expected);
});
