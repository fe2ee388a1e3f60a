import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Driver, NpmPackage } from "./driver.js";

const run = promisify(execFile);

/** Pi, Kimi and MastraCode need at least this. */
const AGENT_NODE = { major: 22, minor: 19 };

export interface InstallOptions {
  cache: string;
  /** Take the newest release in place of the pinned one. */
  latest: boolean;
}

export interface InstalledAgent {
  version: string;
  /** The directories of the agent and its runtime. */
  path: string[];
}

/** Installs an agent into the cache, unless it is there already. */
export async function installAgent(
  driver: Driver,
  node: string,
  options: InstallOptions,
): Promise<InstalledAgent> {
  const agent = await installPackage(driver.id, driver.package, node, options);
  const path = [agent.bin];
  if (driver.runtime) {
    path.push((await installPackage(driver.runtime.name, driver.runtime, node, options)).bin);
  }
  return { version: agent.version, path };
}

/** The directory of a Node that the agents can run on, which is fetched if need be. */
export async function nodeDirectory(cache: string): Promise<string> {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > AGENT_NODE.major || (major === AGENT_NODE.major && minor >= AGENT_NODE.minor)) {
    return dirname(process.execPath);
  }
  const prefix = join(cache, `node-${AGENT_NODE.major}`);
  if (!existsSync(join(prefix, "bin/node"))) {
    const wanted = `nodejs>=${AGENT_NODE.major}.${AGENT_NODE.minor},<${AGENT_NODE.major + 1}`;
    const channel = ["--override-channels", "-c", "conda-forge"];
    await run("micromamba", ["create", "-y", "-q", "-p", prefix, ...channel, wanted]).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== "ENOENT") throw error;
        throw new Error(
          `The agents need Node ${AGENT_NODE.major}.${AGENT_NODE.minor} or newer, and this is ` +
            `${process.version}. Use a newer Node, or put micromamba on PATH to have one fetched.`,
        );
      },
    );
  }
  return join(prefix, "bin");
}

async function installPackage(
  name: string,
  pinned: NpmPackage,
  node: string,
  options: InstallOptions,
): Promise<{ version: string; bin: string }> {
  const env = { ...process.env, PATH: `${node}${delimiter}${process.env.PATH}` };
  const version = options.latest
    ? (await run("npm", ["view", pinned.name, "version"], { env })).stdout.trim()
    : pinned.version;
  const prefix = join(options.cache, `${name}-${version}`);
  if (!existsSync(prefix)) {
    console.error(`Installing ${pinned.name}@${version} into ${prefix}`);
    // Only a finished install gets the name, so that two runs can share the cache.
    await mkdir(options.cache, { recursive: true });
    const staging = await mkdtemp(`${prefix}.`);
    const quiet = ["--prefix", staging, "--no-audit", "--no-fund", "--loglevel=error"];
    try {
      await run("npm", ["install", ...quiet, "--ignore-scripts", `${pinned.name}@${version}`], {
        env,
      });
      if (pinned.needsInstallScript) {
        // Some scripts run the agent, which then creates its config directory in HOME.
        await run("npm", ["rebuild", ...quiet, pinned.name], {
          env: { PATH: env.PATH, HOME: join(staging, "home") },
        });
      }
      if (!existsSync(prefix)) await rename(staging, prefix);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
  }
  return { version, bin: join(prefix, "node_modules/.bin") };
}
