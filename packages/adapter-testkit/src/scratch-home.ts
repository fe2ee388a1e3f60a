import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished } from "vitest";

const TOOLS = ["sh", "bash", "cat", "ps", "env", "sleep", "python3"];
const SYSTEM_FOLDERS = ["/usr/bin", "/bin", "/usr/local/bin", "/opt/homebrew/bin"];

/** A real, empty home directory. It is an `AdapterContext`: pass it to any adapter method. */
export interface ScratchHome {
  home: string;
  /** A clean environment. `PATH` has `~/bin`, Node, Python and a few basic tools, and no agent. */
  env: Record<string, string>;
  /** The absolute path of a file in it. */
  path(file: string): string;
  read(file: string): string;
  /** Writes files, by path from the home. A path that ends in `/` is a folder; `#!` makes a program. */
  write(files: Record<string, string>): void;
  /** Every file in it, with its text. */
  snapshot(): Record<string, string>;
}

/**
 * Makes a home that is removed when the current test ends.
 * @param name The home folder's own name, for tests of quoting.
 */
export function scratchHome(files: Record<string, string> = {}, name = "home"): ScratchHome {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "nagi-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const home = join(root, name);
  const path = (file: string): string => join(home, file);
  const tools = join(root, "tools");
  for (const folder of [home, tools]) mkdirSync(folder);
  // Node's own folder often holds globally installed agents too, which a test must never find.
  symlinkSync(process.execPath, join(tools, "node"));
  for (const tool of TOOLS) {
    const found = SYSTEM_FOLDERS.map((folder) => join(folder, tool)).find(existsSync);
    if (found) symlinkSync(found, join(tools, tool));
  }

  const scratch: ScratchHome = {
    home,
    env: { HOME: home, PATH: `${path("bin")}:${tools}`, TMPDIR: root },
    path,
    read: (file) => readFileSync(path(file), "utf8"),
    write(newFiles): void {
      for (const [file, text] of Object.entries(newFiles)) {
        mkdirSync(file.endsWith("/") ? path(file) : dirname(path(file)), { recursive: true });
        if (file.endsWith("/")) continue;
        writeFileSync(path(file), text);
        if (text.startsWith("#!")) chmodSync(path(file), 0o755);
      }
    },
    snapshot: () =>
      Object.fromEntries(
        readdirSync(home, { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => relative(home, join(entry.parentPath, entry.name)))
          .map((file) => [file, scratch.read(file)]),
      ),
  };
  scratch.write(files);
  return scratch;
}
