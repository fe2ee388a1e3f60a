import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { extract } from "tar";
import type { Manifest } from "../../added/manifest.js";

/**
 * The `@nagi` scope on public registries is not this project's, so a package of that name there is
 * a stranger's. This registry is no URL, so npm fails at once, before it connects to anything.
 */
export const NO_NAGI_REGISTRY = "@nagi:registry=nagi-is-not-published";

export const isNagiPackage = (name: string): boolean => /^@nagi\//i.test(name);

async function npm(args: string[]): Promise<void> {
  const careful = ["--ignore-scripts", `--${NO_NAGI_REGISTRY}`, "--no-update-notifier"];
  try {
    await promisify(execFile)("npm", [...args, ...careful, "--loglevel=error"]);
  } catch (error) {
    const { code, stderr = "" } = error as { code?: unknown; stderr?: string };
    if (code === "ENOENT") throw new Error("that needs npm, which is not on PATH");
    if (stderr.includes("ERR_INVALID_URL")) {
      throw new Error("it depends on an @nagi package, and Nagi takes none from a registry");
    }
    const lines = stderr.split("\n").map((line) => line.replace(/^npm (error|ERR!) ?/, ""));
    const cause = lines.find((line) => line && !/^(code|errno|syscall) /.test(line));
    throw new Error(`npm ${args[0]} failed: ${cause?.replace(/\.$/, "")}`);
  }
}

export async function unpackTarball(file: string, directory: string): Promise<void> {
  try {
    await extract({ file, cwd: directory, strip: 1, strict: true, preserveOwner: false });
  } catch (error) {
    throw new Error(`it is not a tarball as npm pack makes them (${(error as Error).message})`);
  }
}

/** Runs npm where the user is, so that the same `.npmrc` applies as for their own commands. */
export async function unpackFromRegistry(spec: string, directory: string): Promise<void> {
  const downloads = await mkdtemp(join(tmpdir(), "nagi-adapter-"));
  try {
    await npm(["pack", spec, `--pack-destination=${downloads}`]);
    const [tarball = ""] = await readdir(downloads);
    await unpackTarball(join(downloads, tarball), directory);
  } finally {
    await rm(downloads, { recursive: true, force: true });
  }
}

/** Installs what a package needs at run time, except for `@nagi/*`, which the CLI provides. */
export async function installDependencies(directory: string, manifest: Manifest): Promise<void> {
  const foreign = (ranges: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(ranges).filter(([name]) => !isNagiPackage(name)));
  const needs = {
    dependencies: foreign(manifest.dependencies),
    optionalDependencies: foreign(manifest.optionalDependencies),
  };
  if (Object.values(needs).every((ranges) => Object.keys(ranges).length === 0)) return;

  // npm resolves even the dependencies that it is told to omit, so it must not see them.
  const file = join(directory, "package.json");
  const original = await readFile(file);
  await writeFile(file, JSON.stringify(needs));
  const plain = ["--no-package-lock", "--legacy-peer-deps", "--no-audit", "--no-fund"];
  await npm(["install", `--prefix=${directory}`, "--no-global", ...plain]);
  await writeFile(file, original);
}
