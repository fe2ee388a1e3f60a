import { existsSync, lstatSync, realpathSync, rmdirSync, rmSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { resolvePaths } from "@nagi/protocol/client";
import { messageOf } from "../../output/failure.js";
import { namesIn } from "../server/sessions.js";

// Nagi's folders may hold the user's files too, so only the names that Nagi makes are deleted.
// Each pattern is a whole path from the folder's top. That of a folder ends with a slash.

const raw = String.raw;
const inSessions = (names: string[]): string[] => [
  "sessions/([^/]+/)?",
  ...names.map((name) => `(sessions/[^/]+/)?${name}`),
];

/** The endings of a socket's name. */
const BESIDE_SOCKET = raw`(\.pid|\.lock/|\.drop/([^/]+\.\d+|\.unfinished\.json)?)?`;
/** Unpacked by `nagi adapter add`, so all that is in it is Nagi's. */
const ADAPTER_COPY = raw`adapters/package-\w{6}/`;
const WRITER_LOCK = raw`\.nagi\.lock/`;
/** What the user writes or chooses, and may keep among their dotfiles. */
const SETTINGS = [raw`config\.toml`, raw`agent-detection/([^/]+\.toml)?`];
const IN_CONFIG = [
  ...[raw`adapters\.json`, "adapters/", ADAPTER_COPY, WRITER_LOCK],
  ...inSessions([
    raw`nagi\.sock${BESIDE_SOCKET}`,
    raw`session(\.v\d+)*\.json(\.new|\.previous|\.corrupt-\d+)?`,
    raw`session\.owner(\.lock/)?`,
  ]),
];
const IN_STATE = [
  ...[raw`installs\.json`, "integrations-offered", WRITER_LOCK],
  raw`outside(\.json(\.new)?|/(\.watcher(\.new)?|pid:\d+\.\d+|\.unfinished\.json)?)`,
  raw`history(/|\.corrupt-\d+)`,
  raw`history/([\da-f]{32}\.(json(\.corrupt-\d+)?|forgotten|lock/)|[^/]+\.new)`,
  ...inSessions([
    raw`server\.(pid|log(\.1)?)`,
    raw`live\.json(\.new)?`,
    raw`ssh-agent(\.new)?`,
    raw`engine/(tmux-program|tmux\.sock(\.lock)?|ended/[^/]*)?`,
  ]),
];
/** The only link that Nagi makes. */
const OWN_LINK = /^ssh-agent(\.new)?$/;

interface Entry {
  path: string;
  kind: "file" | "folder" | "tree";
}

export interface OwnFiles {
  /** What to delete, with a folder after its contents. */
  entries: Entry[];
  /** The same for a reader: a folder stands for its contents. */
  deleted: string[];
  /** What lies among Nagi's files and stays. */
  kept: string[];
}

const whole = (patterns: string[]): RegExp => new RegExp(`^(${patterns.join("|")})$`);
const isLink = (path: string): boolean => lstatSync(path).isSymbolicLink();

/** @param sockets Those of the sessions, which may lie outside Nagi's folders. */
export function findOwnFiles(sockets: readonly string[]): OwnFiles {
  const { configDir, stateDir, configFile } = resolvePaths({ session: "default" });
  const found: OwnFiles = { entries: [], deleted: [], kept: [] };
  const folders = new Map<string, { path: string; patterns: string[] }>();
  const add = (path: string, patterns: string[]): void => {
    if (!existsSync(path)) return;
    // The settings and the state may share one folder.
    const known = folders.get(realpathSync(path)) ?? { path, patterns: [] };
    folders.set(realpathSync(path), { ...known, patterns: [...known.patterns, ...patterns] });
  };
  const inDotfiles = existsSync(configDir) && [configDir, dirname(configDir)].some(isLink);
  add(configDir, inDotfiles ? IN_CONFIG : [...IN_CONFIG, ...SETTINGS]);
  add(stateDir, IN_STATE);
  const journals = join(tmpdir(), `nagi-hooks-${process.getuid?.()}`);
  const stat = lstatSync(journals, { throwIfNoEntry: false });
  if (stat?.isDirectory() && stat.uid === process.getuid?.())
    add(journals, [raw`[\da-f]{32}(\.\d+)?`]);

  for (const { path, patterns } of folders.values()) {
    const inside = sortOut(path, "", whole(patterns));
    merge(
      found,
      isLink(path)
        ? { ...inside, kept: inside.kept.length > 0 ? inside.kept : [path] }
        : withFolder(path, inside),
    );
  }
  for (const socket of sockets) merge(found, besideSocket(socket, found));
  if (dirname(configFile) !== configDir && existsSync(configFile)) found.kept.push(configFile);
  return { ...found, kept: found.kept.filter((path) => !found.deleted.includes(path)) };
}

/** Sorts the contents of a folder below `top`. It follows no link. */
function sortOut(
  top: string,
  folder: string,
  own: RegExp,
  names = namesIn(join(top, folder)),
): OwnFiles {
  const found: OwnFiles = { entries: [], deleted: [], kept: [] };
  for (const name of names) {
    const path = join(top, folder, name);
    const stat = lstatSync(path, { throwIfNoEntry: false });
    if (!stat) continue;
    const relative = `${folder}${name}${stat.isDirectory() ? "/" : ""}`;
    const isTree = whole([ADAPTER_COPY]).test(relative);
    const isCheckout = !isTree && stat.isDirectory() && existsSync(join(path, ".git"));
    if (!own.test(relative) || isCheckout || (stat.isSymbolicLink() && !OWN_LINK.test(name))) {
      found.kept.push(path);
    } else if (stat.isDirectory() && !isTree) {
      merge(found, withFolder(path, sortOut(top, relative, own)));
    } else {
      merge(found, {
        entries: [{ path, kind: isTree ? "tree" : "file" }],
        deleted: [path],
        kept: [],
      });
    }
  }
  return found;
}

/** A folder goes too if nothing in it stays. */
function withFolder(path: string, inside: OwnFiles): OwnFiles {
  if (inside.kept.length > 0) return inside;
  return { entries: [...inside.entries, { path, kind: "folder" }], deleted: [path], kept: [] };
}

function merge(found: OwnFiles, { entries, deleted, kept }: OwnFiles): void {
  found.entries.push(...entries);
  found.deleted.push(...deleted);
  found.kept.push(...kept);
}

/** A socket that the user placed, with what Nagi puts beside it. The rest of its folder is not ours. */
function besideSocket(socket: string, { entries }: OwnFiles): OwnFiles {
  const [folder, name] = [dirname(socket), basename(socket)];
  const names = ["", ".pid", ".lock", ".drop"]
    .filter((ending) => ending !== "" || lstatSync(socket, { throwIfNoEntry: false })?.isSocket())
    .map((ending) => name + ending)
    .filter((each) => !entries.some(({ path }) => path === join(folder, each)));
  return sortOut(folder, "", whole([name.replace(/\W/g, "\\$&") + BESIDE_SOCKET]), names);
}

/** Returns a sentence for each thing that could not be deleted. */
export function deleteOwnFiles({ entries }: OwnFiles): string[] {
  const failed = new Map<string, string>();
  for (const { path, kind } of entries) {
    if ([...failed.keys()].some((each) => each.startsWith(`${path}/`))) continue;
    try {
      if (kind === "tree") rmSync(path, { recursive: true });
      else if (kind === "folder") rmdirSync(path);
      else unlinkSync(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") {
        failed.set(path, `Cannot delete a file: ${messageOf(error)}.`);
      }
    }
  }
  return [...failed.values()];
}
