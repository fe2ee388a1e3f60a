import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

/** A Markdown file, by its path from the repository's root. */
export function page(path: string): string {
  return readFileSync(join(ROOT, path), "utf8");
}

export function codeBlocks(markdown: string): { language: string; code: string }[] {
  const blocks = markdown.matchAll(/^```(\w*)\n(.*?)^```/gms);
  return [...blocks].map(([, language, code]) => ({ language, code }));
}

/** The first code block of a page in that language. */
export function example(path: string, language: string): string {
  return codeBlocks(page(path)).find((block) => block.language === language).code;
}
