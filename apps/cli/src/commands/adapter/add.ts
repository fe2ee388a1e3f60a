import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { type AddedRecord, directoryOf, storeDir, withList } from "../../added/list.js";
import { findClash, loadRecords } from "../../added/load.js";
import { readManifest } from "../../added/manifest.js";
import { openAdapter } from "../../added/open.js";
import { CliError, complain } from "../../output/failure.js";
import { printable } from "../../output/printable.js";
import { builtInAdapters } from "../../registry.js";
import { reloadServers } from "./reload.js";
import { installDependencies, isNagiPackage, unpackFromRegistry, unpackTarball } from "./unpack.js";

/** A name, with a version, range or tag if any. Git and other URLs, and aliases, do not match. */
const NPM_SPEC = /^(@\w[\w.-]*\/)?\w[\w.-]*(@[\w^~<>=*][\w.^~<>=*|+ -]*)?$/;
const TARBALL = /\.(tgz|tar|tar\.gz)$/i;

function kindOf(source: string): "directory" | "tarball" | "npm" {
  const stats = statSync(source, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return "directory";
  if (stats?.isFile()) return "tarball";
  if (TARBALL.test(source) || !NPM_SPEC.test(source)) {
    throw new Error("there is no such directory or tarball, and it is not an npm name");
  }
  if (isNagiPackage(source)) {
    throw new Error(
      "Nagi's packages are not published, so one of that name in a registry is a stranger's. `nagi adapter list` shows what is built in",
    );
  }
  return "npm";
}

/** Deletes what the store holds of a record. A directory of the user's is left alone. */
export async function discard(record: AddedRecord): Promise<void> {
  if ("copy" in record) await rm(directoryOf(record), { recursive: true, force: true });
}

/** A copy in the store is deleted once it is replaced, so it cannot replace itself. */
function refuseStored(directory: string): void {
  const store = storeDir();
  if (existsSync(store) && realpathSync(directory).startsWith(`${realpathSync(store)}/`)) {
    throw new Error("it is a copy that Nagi keeps. Copy it elsewhere, and add that");
  }
}

/** Tries a package, and puts it on the list if it works. Returns what to tell the user. */
async function enlist(directory: string, copied: boolean): Promise<string[]> {
  const manifest = await readManifest(directory);
  if (copied) await installDependencies(directory, manifest);
  const adapter = await openAdapter(directory, manifest, complain);
  const { id } = adapter;

  const isOther = (record: AddedRecord): boolean => record.package !== manifest.name;
  const others = await loadRecords((await withList()).filter(isOther), builtInAdapters, complain);
  const working = others.flatMap((other) => other.adapter ?? []);
  const clash = findClash(adapter, [...builtInAdapters, ...working]);
  if (clash) throw new Error(clash);

  const location = copied ? { copy: basename(directory) } : { path: directory };
  const record = { id, package: manifest.name, ...location };
  const before = await withList((records) => {
    const rival = records.find((other) => other.id === id && isOther(other));
    if (rival) throw new Error(`the id ${id} belongs to ${rival.package}`);
    const kept = records.map((other) => (isOther(other) ? other : record));
    return kept.includes(record) ? kept : [...kept, record];
  });
  const replaced = before.find((other) => !isOther(other));
  // The new release is in use by now, so an old copy that will not go is no failure.
  if (replaced) await discard(replaced).catch(() => undefined);

  const verb = replaced ? "Updated" : "Added";
  const { state } = await adapter.status();
  return [
    `${verb} ${id} (${adapter.displayName}) from ${manifest.name} ${manifest.version}${copied ? "" : `, used in place at ${directory}`}.`,
    ...(state === "current" ? [] : [`Next: nagi integration install ${id}`]),
  ];
}

export async function add(source: string): Promise<void> {
  // A list that cannot be changed is better found before a download.
  await withList();
  let copy: string | undefined;
  let lines: string[];
  try {
    const kind = kindOf(source);
    if (kind === "directory") refuseStored(source);
    else {
      await mkdir(storeDir(), { recursive: true, mode: 0o700 });
      copy = await mkdtemp(join(storeDir(), "package-"));
      await (kind === "npm" ? unpackFromRegistry : unpackTarball)(source, copy);
    }
    lines = await enlist(copy ?? resolve(source), copy !== undefined);
  } catch (error) {
    if (copy) await rm(copy, { recursive: true, force: true });
    const cause = (error as Error).message.replace(/\.$/, "");
    throw new CliError(`Cannot add ${source}: ${cause}. Nothing was changed.`);
  }
  const [added = "", ...next] = lines.map(printable);
  console.log(added);
  await reloadServers();
  for (const line of next) console.log(line);
}
