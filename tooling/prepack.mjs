// Builds a package that is about to be packed, if what it promises to ship is not there.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { name, files, bin = {}, exports = {} } = JSON.parse(readFileSync("package.json", "utf8"));
const promised = [
  ...files,
  ...Object.values(bin),
  ...Object.values(exports).flatMap(Object.values),
];
const missing = () => promised.find((path) => !existsSync(path));

if (missing() && existsSync(`${root}node_modules/.bin/turbo`)) {
  // The root package ships the CLI.
  const filter = `--filter=${name === "nagi" ? "@nagi/cli" : name}`;
  const args = ["run", "build", "types", "kit", filter, "--output-logs=errors-only"];
  // Standard output is the packer's own.
  execFileSync(`${root}node_modules/.bin/turbo`, args, { cwd: root, stdio: ["ignore", 2, 2] });
}
if (missing()) {
  console.error(
    `Cannot pack ${name}: ${missing()} is not built. Run pnpm install, and pack again.`,
  );
  process.exit(1);
}
