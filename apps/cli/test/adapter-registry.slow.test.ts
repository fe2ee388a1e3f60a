import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { adapterSource, tarballOf, writePackage } from "./added-adapters.js";
import { sandbox, which } from "./harness.js";

/** A sandbox whose npm knows one registry: a mock on loopback that records what it is asked. */
async function withRegistry(packages) {
  const box = sandbox();
  const asked = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.slice(1));
    asked.push(path);
    const name = path.replace(/\/-\/.*/, "");
    if (!packages[name]) return response.writeHead(404).end("{}");
    const [source, fields] = packages[name];
    if (path !== name) {
      return response.end(readFileSync(tarballOf(writePackage(box, name, source, fields))));
    }
    const dist = { tarball: `${url}/${name}/-/package.tgz` };
    const versions = { "3.0.0": { name, version: "3.0.0", ...fields, dist } };
    response.end(JSON.stringify({ name, "dist-tags": { latest: "3.0.0" }, versions }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  box.write(".npmrc", `registry=${url}/\n@nagi:registry=${url}/\n`);
  box.program("node", `exec '${process.execPath}' "$@"`);
  box.program("npm", `exec '${which("npm")}' "$@"`);
  return { box, asked };
}

it("adds an npm name with its dependencies, runs no script and asks for no @nagi package", async () => {
  const scripts = { postinstall: 'touch "$HOME/ran"', prepare: 'touch "$HOME/ran"' };
  const { box, asked } = await withRegistry({
    "@acme/adapter": [
      adapterSource("acme", "adapter.displayName = (await import('label')).default;"),
      {
        scripts,
        dependencies: { label: "^3", "@nagi/core": "*" },
        peerDependencies: { "@nagi/protocol": "*" },
        devDependencies: { "@nagi/adapter-testkit": "*", vitest: "*" },
      },
    ],
    label: ["export default 'Acme';", { scripts, peerDependencies: { "@nagi/core": "*" } }],
  });
  expect(await box.run("adapter add @acme/adapter@3")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Added acme (Acme) from @acme/adapter 3.0.0."),
  });
  expect(asked.filter((path) => !/^(@acme\/adapter|label)\b/.test(path))).toEqual([]);
  expect(readdirSync(box.home)).not.toContain("ran");
});

it("refuses an @nagi package, also as an indirect dependency, and explains an unknown name", async () => {
  const { box, asked } = await withRegistry({
    outer: [adapterSource("acme"), { dependencies: { inner: "^3" } }],
    inner: ["", { dependencies: { "@nagi/core": "*" } }],
  });
  for (const [name, cause] of [
    ["@nagi/adapter-claude", "not published"],
    ["other@npm:@nagi/core", "not an npm name"],
    ["outer", "depends on an @nagi package"],
    ["unknown", "404"],
  ]) {
    const outcome = await box.run(["adapter", "add", name]);
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(asked.filter((path) => path.includes("@nagi"))).toEqual([]);
  expect(readdirSync(join(box.home, ".config/nagi/adapters"))).toEqual([]);
});
