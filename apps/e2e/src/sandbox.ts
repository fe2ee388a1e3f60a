import { mkdir, mkdtemp, realpath, symlink, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Driver } from "./driver.js";
import { MockModel } from "./model/server.js";

const CLI = fileURLToPath(new URL("../../cli/dist/nagi.js", import.meta.url));

export interface Executables {
  /** The directory of the Node that the agents run on. */
  node: string;
  /** The directories of the agents and their runtimes. */
  path: readonly string[];
  /** Linked on its own, since its directory may also hold the user's agents. */
  tmux: string | null;
  /** See `RunContext.cache`. */
  cache: string;
}

/** A scratch HOME whose agents talk to a mock model. */
export interface Sandbox {
  /** Holds the home, and the logs of the run. */
  root: string;
  home: string;
  projects: readonly [string, string];
  /** A Node that is new enough for the agents. */
  agentNode: string;
  /** The whole environment of everything that runs in it. */
  env: Record<string, string>;
  model: MockModel;
}

/**
 * Codex refuses a home in the system's temp directory, and agents read config from every
 * directory above their project, so the user's own home is out too.
 */
export async function createSandboxRoot(): Promise<string> {
  return realpath(await mkdtemp("/var/tmp/nagi-e2e-"));
}

/** Sets agents up in `root`. */
export async function openSandbox(
  root: string,
  drivers: readonly [Driver, ...Driver[]],
  { path, node, tmux, cache }: Executables,
): Promise<Sandbox> {
  const home = join(root, "home");
  const projects = [join(home, "shop"), join(home, "blog")] as const;
  const model = new MockModel(drivers[0].tools, join(root, "model.jsonl"));
  const modelUrl = await model.listen();
  const env = {
    HOME: home,
    PATH: [join(root, "bin"), ...path, node, "/usr/bin", "/bin"].join(delimiter),
    TMPDIR: join(root, "tmp"),
    XDG_RUNTIME_DIR: join(root, "run"),
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    NODE_COMPILE_CACHE: join(cache, "node"),
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(cache, "bun"),
    MOCK_MODEL_URL: modelUrl,
  };
  for (const directory of [...projects, env.TMPDIR, env.XDG_RUNTIME_DIR]) {
    await mkdir(directory, { recursive: true, mode: 0o700 });
  }

  // Nagi runs on the Node that started us, whichever one the agents need.
  await write(
    join(root, "bin/nagi"),
    `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
    0o755,
  );
  if (tmux) await symlink(tmux, join(root, "bin/tmux"));
  // A login shell's /etc/profile replaces PATH.
  const profile = `export PATH="${env.PATH}"\nPS1='e2e$ '\n`;
  await write(join(home, ".bash_profile"), profile);
  await write(join(home, ".bashrc"), profile);

  for (const driver of drivers) {
    const setup = driver.setup({ home, projects, modelUrl, cache });
    Object.assign(env, setup.env);
    for (const [name, content] of Object.entries(setup.files)) {
      const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
      await write(join(home, name), text);
    }
  }
  return { root, home, projects, agentNode: join(node, "node"), env, model };
}

async function write(path: string, text: string, mode = 0o644): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text, { mode });
}
