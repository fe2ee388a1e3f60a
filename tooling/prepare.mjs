// Builds the CLI when npm installs this repository from a git URL, or with `npm install -g .`.
// It leans on npm's internals, so apps/packaging/checks/cli.test.ts does such an install.
import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readFileSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_config_global: isGlobal, npm_config_prefix: prefix, ...env } = process.env;
const { name, packageManager, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const inClone = process.cwd().includes("git-clone");
// npm runs this twice in its clone, and packs what the second run leaves.
const firstPass = env._PACOTE_NO_PREPARE_ !== undefined;

if ((isGlobal || inClone) && !firstPass && !env.NAGI_PREPARING) {
  if (isGlobal && inClone) {
    // The first pass has linked the package's place to the clone, which npm is about to delete.
    const place = join(prefix ?? env.npm_config_global_prefix, "lib/node_modules", name);
    if (lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) {
      unlinkSync(place);
      mkdirSync(place);
      // The link also replaced the dependencies that npm had unpacked there.
      const wanted = Object.entries(dependencies).map((pair) => pair.join("@"));
      const flags = ["--no-global", "--no-save", "--no-package-lock", "--no-audit", "--no-fund"];
      execFileSync("npm", ["install", `--prefix=${place}`, ...flags, ...wanted], {
        cwd: place,
        env,
        stdio: "inherit",
      });
    }
  }
  const pnpm = (...args) =>
    execFileSync("npx", ["-y", packageManager, ...args], {
      // pnpm's own install runs this script again.
      env: { ...env, NAGI_PREPARING: "1", CI: "1", TURBO_TELEMETRY_DISABLED: "1" },
      stdio: "inherit",
    });
  pnpm("install", "--frozen-lockfile", "--prod=false");
  pnpm("exec", "turbo", "run", "build", "kit", "--filter=@nagi/cli");
}
