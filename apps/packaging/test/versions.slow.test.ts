import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchHome } from "@nagi/adapter-testkit";
import { defineAdapter, ownedFile } from "@nagi/core";
import { expect, it } from "vitest";
import { digestInstall, missingChangesets } from "../src/installed-files.js";
import { adapters, packages, ROOT } from "../src/workspace.js";

it("keeps every adapter's major through a minor release of core", () => {
  const copied = [
    "package.json",
    "pnpm-workspace.yaml",
    ".changeset/config.json",
    ".changeset/changelog.cjs",
    ...packages.map(({ directory }) => `${directory}/package.json`),
  ];
  const repo = scratchHome({
    ...Object.fromEntries(copied.map((file) => [file, readFileSync(join(ROOT, file), "utf8")])),
    ".changeset/new.md": '---\n"@nagi/core": minor\n---\n\nA new helper.\n',
  });
  const options = { cwd: repo.home, env: { ...repo.env, PATH: process.env.PATH } };
  execFileSync("git", ["init", "-q"], options);
  execFileSync(join(ROOT, "node_modules/.bin/changeset"), ["version"], options);

  const released = (directory) => JSON.parse(repo.read(`${directory}/package.json`)).version;
  expect(released("packages/core")).not.toBe(packages.find((p) => p.name === "@nagi/core").version);
  const ledger = JSON.parse(readFileSync(join(ROOT, ".changeset/installed-files.json"), "utf8"));
  expect(adapters.length).toBeGreaterThan(0);
  for (const { name, directory, version } of adapters) {
    expect(released(directory).split(".")[0], name).toBe(version.split(".")[0]);
    if (!(name in ledger)) expect(released(directory), `the new ${name}`).toBe(version);
  }
});

it("gives an install from git the dependencies that the CLI does not bundle", () => {
  const dependenciesIn = (file) => JSON.parse(readFileSync(join(ROOT, file), "utf8")).dependencies;
  expect(dependenciesIn("package.json")).toEqual(dependenciesIn("apps/cli/package.json"));
});

it("asks for a changeset when an installed file changes, and only then", async () => {
  const ledger = async (source) => ({
    "@nagi/adapter-acme": await digestInstall(
      defineAdapter({
        id: "acme",
        displayName: "Acme",
        packageVersion: "1.0.0",
        authority: "session",
        process: { executables: ["acme"] },
        configDir: { default: "~/.acme" },
        changes: [ownedFile({ path: "hook.sh", label: "hook", comment: "#", source })],
        resumeCommand: () => ["acme"],
      }),
    ),
  });
  const released = await ledger("true");
  const changed = await ledger("false");
  expect(missingChangesets(released, await ledger("true"), [])).toEqual([]);
  expect(missingChangesets(released, changed, ["@nagi/adapter-acme", "@nagi/cli"])).toEqual([]);
  expect(missingChangesets(released, changed, ["@nagi/core", "@nagi/cli"])).toEqual([
    "@nagi/adapter-acme installs a different .acme/hook.sh than at its last release",
  ]);
  expect(missingChangesets(released, changed, ["@nagi/adapter-acme"])).toEqual([
    "@nagi/cli bundles @nagi/adapter-acme, so it must be released too",
  ]);
});

it("takes a new adapter at its own version, with a release of the CLI", () => {
  const name = "@nagi/adapter-acme";
  const now = { [name]: {} };
  expect(missingChangesets({}, now, ["@nagi/cli"], [name])).toEqual([]);
  expect(missingChangesets({}, now, [], [name])).toEqual([
    `${name} is new, so @nagi/cli must be released`,
  ]);
  expect(missingChangesets({}, now, ["@nagi/cli"])).toEqual([
    `${name} is new: list it under "ignore" in .changeset/config.json`,
  ]);
});
