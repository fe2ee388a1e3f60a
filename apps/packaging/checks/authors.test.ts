import { cpSync } from "node:fs";
import { join } from "node:path";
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
  const output = await sh(`${inScratchHome}\n${guide}\nnpm pack`, box.home, { NO_COLOR: "1" });
  expect(output).toMatch(/Tests +\d\d passed/);
  expect(await nagi("integration", "status")).toContain("acme: current (v1)");

  await nagi("adapter", "add", "nagi-adapter-acme/nagi-adapter-acme-1.0.0.tgz");
  await sh("rm -r nagi-adapter-acme", box.home);
  expect(await nagi("integration", "status")).toContain("acme: current (v1)");
});

it("builds, tests and adds the example adapter, with only what the CLI ships", async () => {
  const { box, nagi, onTerminal } = homeWith(prefix);
  const project = join(box.home, "project");
  cpSync(join(ROOT, "examples/adapter-qwen"), project, { recursive: true });
  cpSync(join(prefix, "lib/node_modules/@nagi/cli/kit"), join(project, "vendor"), {
    recursive: true,
  });
  await sh("npm install; npm test; npm pack; mv *.tgz ../qwen.tgz; rm -r ../project", project);
  await nagi("adapter", "add", "qwen.tgz");
  await nagi("integration", "install", "qwen", "--create-dir");
  expect(await nagi("integration", "status")).toContain("qwen: current (v1)");
  await expect.poll(onTerminal("settings")).toMatch(/qwen/i);
});
