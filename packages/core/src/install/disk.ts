import { isUtf8 } from "node:buffer";
import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { IntegrationError, isIntegrationError } from "../errors.js";

const MAX_KIB = 10 * 1024;

const FAULTS: Record<string, [cause: string, fix: string]> = {
  EACCES: ["permission denied", "Check its owner and permissions, and those of its folder."],
  EPERM: ["operation not permitted", "Check its owner and flags, and those of its folder."],
  EROFS: ["the file system is read-only", "Make it writable and run this again."],
  ENOSPC: ["the disk is full", "Free some space and run this again."],
  EDQUOT: ["the disk quota is used up", "Free some space and run this again."],
  EFBIG: ["the file size limit is too low", "Raise the limit (ulimit -f) and run this again."],
  EBUSY: ["it is a mount point", "Mount its folder instead of the single file."],
  ELOOP: ["its symbolic links form a loop", "Point the link at a file and run this again."],
  ENOTDIR: ["a part of its path is not a folder", "Move that file away and run this again."],
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Runs `action`, and words a failure of the file system for the user. */
export function onDisk<T>(verb: string, file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw diskError(verb, file, error);
  }
}

export function diskError(verb: string, file: string, error: unknown): unknown {
  const code = errorCode(error);
  if (code === undefined) return error;
  const [cause, fix] = FAULTS[code] ?? [code, "Check the file and its folder, and run this again."];
  return new IntegrationError(`${file} cannot be ${verb}: ${cause}`, { file, fix, cause: error });
}

/** The text of a file, BOM included, such that writing it back gives the same bytes. */
export function readText(file: string, maxKib: number = MAX_KIB): string | undefined {
  return onDisk("read", file, () => {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) {
      const kind = stats.isDirectory() ? "a folder" : "a pipe, socket or device";
      throw new IntegrationError(`${file} is ${kind}, not a file`, {
        file,
        fix: "Move it away and run this again.",
      });
    }
    if (stats.size > maxKib * 1024) {
      const limit = maxKib < 1024 ? `${maxKib} KiB` : `${maxKib / 1024} MB`;
      throw new IntegrationError(`${file} is larger than ${limit}`, {
        file,
        fix: "Make it smaller and run this again.",
      });
    }
    return decodeText(file, readFileSync(file));
  });
}

/** @throws IntegrationError, with the line, for what is not UTF-8 text. */
export function decodeText(file: string, bytes: Buffer): string {
  const fix = "Save it as UTF-8, or move it away, and run this again.";
  if (bytes.includes(0)) {
    throw new IntegrationError(`${file} is UTF-16 or binary, not UTF-8 text`, { file, fix });
  }
  const text = bytes.toString("utf8");
  if (isUtf8(bytes)) return text;
  const line = text.slice(0, text.indexOf("\uFFFD")).split("\n").length;
  throw new IntegrationError(`${file} is not valid UTF-8 (line ${line})`, { file, line, fix });
}

/** For a file that `readText` did not find: says so if it is a link, whose target must be gone. */
export function brokenLinkFault(file: string): string | undefined {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  return `${file} is a link to ${readlinkSync(file)}, which does not exist`;
}

/** Where a write to `path` lands. Unlike `realpath`, this follows links to what is not there yet. */
export function realTarget(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const folder = realTarget(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realTarget(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** `path` if it exists, or else the closest folder above it that does. */
function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/** Refuses a read-only file or folder. A rename, or root, would go through regardless. */
export function assertWritable(file: string, action: "write" | "remove"): void {
  onDisk("written", file, () => {
    const target = action === "write" ? realTarget(file) : file;
    const folder = nearestExisting(dirname(target));
    for (const path of action === "write" && existsSync(target) ? [target, folder] : [folder]) {
      if ((statSync(path).mode & 0o222) === 0) {
        const fault = path === folder ? `is in the read-only folder ${folder}` : "is read-only";
        throw new IntegrationError(`${file} ${fault}`, {
          file,
          fix: `Make ${path} writable and run this again.`,
        });
      }
      accessSync(path, constants.W_OK);
    }
  });
}

/** What `assertWritable` would throw, if anything. */
export function writeRefusal(
  file: string,
  action: "write" | "remove",
): IntegrationError | undefined {
  try {
    assertWritable(file, action);
    return undefined;
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return error;
  }
}
