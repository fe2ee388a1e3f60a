// Usage: ship-guide.mjs DIRECTORY
// Copies what an adapter's author reads, laid out as in the repository so that its links hold.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [destination] = process.argv.slice(2);
const EXAMPLE = "examples/adapter-qwen/src";
const files = [
  "docs/writing-an-adapter.md",
  "docs/screen-rules.md",
  "packages/core/README.md",
  "packages/adapter-testkit/README.md",
  ...readdirSync(join(root, EXAMPLE)).map((name) => join(EXAMPLE, name)),
];

/** A link to a page that is not shipped becomes its text. */
function withoutDeadLinks(page, text) {
  return text.replace(/\[([^\]\n]+)\]\((?!https?:)([^)#\s]+)[^)\s]*\)/g, (link, label, target) =>
    files.includes(join(dirname(page), target)) ? link : label,
  );
}

rmSync(destination, { recursive: true, force: true });
for (const file of files) {
  const text = readFileSync(join(root, file), "utf8");
  mkdirSync(dirname(join(destination, file)), { recursive: true });
  writeFileSync(
    join(destination, file),
    file.endsWith(".md") ? withoutDeadLinks(file, text) : text,
  );
}
