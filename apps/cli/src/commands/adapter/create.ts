import { existsSync } from "node:fs";
import { copyFile, cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { ID_PATTERN, ID_RULE } from "@nagi/core/host";
import { quote } from "shell-quote";
import { devDependencies as tools } from "../../../../../package.json";
import { version as coreVersion } from "../../../../../packages/core/package.json";
import { namesOf } from "../../added/load.js";
import { CliError, UsageError } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { builtInAdapters } from "../../registry.js";
import { NO_NAGI_REGISTRY } from "./unpack.js";

/** Beside `dist`, where this file's bundle is. */
const TEMPLATE = fileURLToPath(new URL("../template", import.meta.url));
const KIT = fileURLToPath(new URL("../kit", import.meta.url));
const KIT_PACKAGES = ["adapter-testkit", "core", "protocol"];

function manifestFor(id: string): object {
  const vendored = Object.fromEntries(
    KIT_PACKAGES.map((name) => [`@nagi/${name}`, `file:vendor/nagi-${name}.tgz`]),
  );
  return {
    name: `nagi-adapter-${id}`,
    version: "1.0.0",
    description: `Nagi adapter for ${displayNameOf(id)}`,
    keywords: ["nagi-adapter"],
    type: "module",
    sideEffects: false,
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    files: ["dist"],
    scripts: { build: "tsc", prepare: "tsc", test: "vitest run" },
    // Optional, so that no package manager goes looking for it.
    peerDependencies: { "@nagi/core": `>=${coreVersion} <${Number.parseInt(coreVersion, 10) + 1}` },
    peerDependenciesMeta: { "@nagi/core": { optional: true } },
    devDependencies: {
      ...vendored,
      "@types/node": tools["@types/node"],
      typescript: tools.typescript,
      vitest: tools.vitest,
    },
    // Unlike npm, pnpm and Yarn would not use these for the kit's dependencies on each other.
    resolutions: vendored,
  };
}

function displayNameOf(id: string): string {
  return id.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()).replaceAll("-", " ");
}

/** The template is a working adapter for an agent called Acme. */
async function filesFor(id: string): Promise<Record<string, string>> {
  const names: Record<string, string> = {
    acme: id,
    Acme: displayNameOf(id),
    ACME: id.toUpperCase().replaceAll("-", "_"),
  };
  // These three cannot be files of the template, because packing gives them a meaning.
  const files: Record<string, string> = {
    "package.json": `${JSON.stringify(manifestFor(id), undefined, 2)}\n`,
    ".gitignore": "node_modules/\ndist/\n/*.tgz\n",
    ".npmrc": `${NO_NAGI_REGISTRY}\n`,
  };
  for (const entry of await readdir(TEMPLATE, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const text = await readFile(path, "utf8");
    files[relative(TEMPLATE, path)] = text.replace(/acme/gi, (word) => names[word] ?? word);
  }
  return files;
}

async function write(id: string, directory: string): Promise<void> {
  await mkdir(directory, { recursive: true });
  if ((await readdir(directory)).some((name) => name !== ".git")) {
    throw new Error("it is not empty. Name another directory");
  }
  for (const [name, text] of Object.entries(await filesFor(id))) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), text);
  }
  await mkdir(join(directory, "vendor"));
  for (const tarball of KIT_PACKAGES.map((name) => `nagi-${name}.tgz`)) {
    await copyFile(join(KIT, tarball), join(directory, "vendor", tarball));
  }
  await cp(join(KIT, "guide"), join(directory, "guide"), { recursive: true });
}

export async function create(id: string, directory = `nagi-adapter-${id}`): Promise<void> {
  if (!ID_PATTERN.test(id)) {
    throw new UsageError(`${JSON.stringify(id)} cannot be an id. Use ${ID_RULE}.`);
  }
  const owner = builtInAdapters.find((adapter) => namesOf(adapter).includes(id));
  if (owner)
    throw new CliError(`${id} belongs to the built-in ${owner.id} adapter. Choose another id.`);
  if (!existsSync(KIT)) throw new CliError(`${KIT} is missing. In a checkout, run: pnpm build`);

  await write(id, directory).catch(({ message }: Error) => {
    throw new CliError(`Cannot create a package in ${directory}: ${message}.`);
  });
  console.log(`Created nagi-adapter-${id}. Describe the agent in src/index.ts.
The guide is in guide/docs/writing-an-adapter.md.

  cd ${printable(quote([directory]))}
  npm install
  npm test
  nagi adapter add .`);
}
