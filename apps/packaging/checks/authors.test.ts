import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { packages, ROOT } from "../src/workspace.js";
import { codeBlocks, emptyDirectory, homeWith, sh } from "./outside.js";

const prefix = emptyDirectory();
beforeAll(async () => {
  const { tarball } = packages.find(({ name }) => name === "@nagi/cli");
  await sh(`npm install -g --prefix '${prefix}' '${tarball}'`, prefix);
});

it("scaffolds, tests and adds an adapter, by the first lines of the guide", async () => {
  const { box, nagi } = homeWith(prefix);
  const [guide] = codeBlocks("docs/writing-an-adapter.md", "sh");
  // npm keeps the real home, for its settings and cache.
  const inScratchHome = `nagi() { env -i HOME='${box.home}' PATH='${box.env.PATH}' nagi "$@"; }`;
  const output = await sh(`${inScratchHome}\n${guide}\nrm -r dist; npm pack`, box.home, {
    NO_COLOR: "1",
  });
  expect(output).toMatch(/Tests +\d\d passed/);
  expect(await nagi("integration", "status")).toContain("acme: current (v1)");

  await nagi("adapter", "add", "nagi-adapter-acme/nagi-adapter-acme-1.0.0.tgz");
  await sh("rm -r nagi-adapter-acme", box.home);
  expect(await nagi("integration", "status")).toContain("acme: current (v1)");
});

it("puts the guide in a new package, with all that it links to", async () => {
  const { box, nagi } = homeWith(prefix);
  await nagi("adapter", "create", "acme", "acme");
  const pages = readdirSync(join(box.home, "acme"), { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => join(box.home, "acme", file));
  const links = (text) => text.match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? [];
  const targets = pages.flatMap((page) =>
    links(readFileSync(page, "utf8")).map((link) => join(dirname(page), link)),
  );
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
  // The guide itself loses no link on the way.
  const guide = "docs/writing-an-adapter.md";
  expect(readFileSync(join(box.home, "acme/guide", guide), "utf8")).toBe(
    readFileSync(join(ROOT, guide), "utf8"),
  );
});

it("builds, tests and adds the example adapter, with only what the CLI ships", async () => {
  const { box, nagi, onTerminal } = homeWith(prefix);
  const project = join(box.home, "project");
  cpSync(join(ROOT, "examples/adapter-qwen"), project, { recursive: true });
  cpSync(join(prefix, "lib/node_modules/@nagi/cli/kit"), join(project, "vendor"), {
    recursive: true,
  });
  await sh(
    "npm install; npm test; rm -r dist; npm pack; mv *.tgz ../qwen.tgz; rm -r ../project",
    project,
  );
  await nagi("adapter", "add", "qwen.tgz");
  await nagi("integration", "install", "qwen", "--create-dir");
  expect(await nagi("integration", "status")).toContain("qwen: current (v1)");
  await expect.poll(onTerminal("settings")).toMatch(/qwen/i);
});
