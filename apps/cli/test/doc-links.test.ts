import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { page, ROOT } from "./pages.js";

/** The template's links lead into the package that is made from it. */
const SKIPPED = /^(\.|(node_modules|dist|kit|fixtures|template)$)/;

function pagesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { withFileTypes: true })
    .filter(({ name }) => !SKIPPED.test(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return pagesIn(path);
      return path.endsWith(".md") ? [path] : [];
    });
}

const prose = (path) => page(path).replace(/^```.*?^```/gms, "");

/** The anchors that GitHub gives a page's headings. */
const anchors = (path) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function leadsSomewhere({ from, link }) {
  const [path, anchor] = link.split("#");
  const file = path ? join(dirname(from), path) : from;
  if (!existsSync(join(ROOT, file))) return false;
  return !anchor || !file.endsWith(".md") || anchors(file).includes(anchor);
}

it("has a file and a heading behind every link between the pages", () => {
  const links = pagesIn(".").flatMap((from) =>
    [...prose(from).matchAll(/\]\((?!\w+:)([^)\s]+)/g)].map(([, link]) => ({ from, link })),
  );
  expect(links).toContainEqual({ from: "docs/configuration.md", link: "restore.md#the-rule" });
  const broken = links.filter((link) => !leadsSomewhere(link));
  expect(broken.map(({ from, link }) => `${from}: ${link}`)).toEqual([]);
});
