import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { ChangeReport, FileOutcome, IntegrationAdapter } from "@nagi/core";
import { describe, expect, it } from "vitest";
import { describeHookContract } from "./hook-contract.js";
import { type ScratchHome, scratchHome } from "./scratch-home.js";

/** What the agent's own documentation says. Paths start from the home directory. */
export interface AdapterExpectations {
  /** The installed hook or plugin, such as `.claude/hooks/nagi-agent-state.sh`. */
  file: string;
  /** The command that resumes the session `abc-123`. */
  resume: readonly string[];
  /** For each variable that moves the directory: where the file goes when it is `<home>/moved`. */
  overrides?: Readonly<Record<string, string>>;
  /** Config files with a user's own settings and hooks, which must come through untouched. */
  userFiles?: Readonly<Record<string, string>>;
  /** Install creates a missing directory, where most refuse. */
  createsDir?: boolean;
}

const configsOf = ({ files }: ChangeReport): FileOutcome[] =>
  files.filter(({ owned, after }) => !owned && after !== undefined);

function edit(path: string, change: (text: string) => string): void {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

/**
 * Registers the tests that every adapter must pass. Call it at the top level of a vitest file.
 * An adapter with screen rules only needs no expectations, but for `resume` if it has a command for that.
 */
export function describeAdapter(
  adapter: IntegrationAdapter,
  expected: Partial<AdapterExpectations> = {},
): void {
  const { file, resume } = expected;
  describe(`${adapter.id} keeps the adapter contract`, () => {
    it("is detected by its executable on PATH", async () => {
      const home = scratchHome();
      expect(await adapter.detect(home)).toMatchObject({
        found: false,
        ...(!adapter.screenOnly && { configDirExists: false }),
      });
      const executable = `bin/${adapter.process.executables[0]}`;
      home.write({ [executable]: "#!/bin/sh\n" });
      expect(await adapter.detect(home)).toMatchObject({
        found: true,
        executable: home.path(executable),
      });
    });

    if (resume)
      it("resumes by an argument list, and refuses what would be read as a flag", () => {
        expect(adapter.resumeCommand({ id: "abc-123" })).toEqual(resume);
        for (const id of [undefined, "", "--help", "a\nb"]) {
          expect(() => adapter.resumeCommand({ id })).toThrow("can be resumed");
        }
      });
    else
      it("refuses to resume", () => {
        expect(() => adapter.resumeCommand({ id: "abc-123" })).toThrow("cannot resume");
      });

    if (adapter.screenOnly) describeScreenOnly(adapter);
    else if (file && resume) describeIntegration(adapter, { ...expected, file, resume });
    else throw new TypeError(`describeAdapter needs the \`file\` and \`resume\` of ${adapter.id}`);
  });
}

function describeScreenOnly(adapter: IntegrationAdapter): void {
  it("has nothing to install, and touches no file", async () => {
    const home = scratchHome();
    expect(await adapter.install(home)).toMatchObject({ changed: false, files: [] });
    expect(await adapter.status(home)).toMatchObject({ state: "current", screenOnly: true });
    expect(await adapter.uninstall(home)).toMatchObject({ changed: false, files: [] });
    expect(home.snapshot()).toEqual({});
  });

  it("passes doctor once the agent is on PATH", async () => {
    const home = scratchHome({
      [`bin/${adapter.process.executables[0]}`]: "#!/bin/sh\necho 1.0.0\n",
    });
    const faults = (await adapter.diagnose(home)).filter(({ fix }) => fix);
    expect(faults).toEqual([]);
  });
}

function describeIntegration(adapter: IntegrationAdapter, expected: AdapterExpectations): void {
  const { file, userFiles = {} } = expected;
  const install = (home: ScratchHome): Promise<ChangeReport> =>
    adapter.install({ ...home, createDir: true });
  const stateOf = async (home: ScratchHome): Promise<string> => (await adapter.status(home)).state;

  it(expected.createsDir ? "creates its directory" : "refuses a missing directory", async () => {
    const home = scratchHome();
    const outcome = await adapter.install(home).then(
      () => "installed",
      (error) => error.name,
    );
    expect(outcome).toBe(expected.createsDir ? "installed" : "IntegrationError");
    expect(existsSync(home.path(file.split("/")[0] ?? ""))).toBe(expected.createsDir ?? false);
  });

  it("installs a marked file, and is then current", async () => {
    const home = scratchHome(userFiles);
    expect(await stateOf(home)).toBe("not-installed");
    expect((await install(home)).changed).toBe(true);
    expect(home.read(file)).toContain(`NAGI_INTEGRATION_ID=${adapter.id}\n`);
    expect(home.read(file)).toContain(`NAGI_INTEGRATION_VERSION=${adapter.version}\n`);
    expect(await adapter.status(home)).toMatchObject({
      state: "current",
      path: home.path(file),
      installedVersion: adapter.version,
    });
  });

  it("changes nothing on a second install", async () => {
    const home = scratchHome(userFiles);
    await install(home);
    const once = home.snapshot();
    expect((await adapter.install(home)).changed).toBe(false);
    expect(home.snapshot()).toEqual(once);
  });

  it("foretells in a dry run what it would write, and writes nothing", async () => {
    const home = scratchHome(userFiles);
    const { files } = await adapter.install({ ...home, createDir: true, dryRun: true });
    expect(home.snapshot()).toEqual(userFiles);
    expect((await install(home)).files).toEqual(files);
    const installed = home.snapshot();
    expect((await adapter.uninstall({ ...home, dryRun: true })).changed).toBe(true);
    expect(home.snapshot()).toEqual(installed);
  });

  it("gives back the user's bytes on uninstall, and deletes no config", async () => {
    const home = scratchHome(userFiles);
    const report = await install(home);
    await adapter.uninstall(home);
    expect(home.snapshot()).toMatchObject(userFiles);
    for (const { path, owned, after } of report.files) {
      expect(existsSync(path), path).toBe(!owned && after !== undefined);
    }
    expect(await stateOf(home)).toBe("not-installed");
  });

  it("uninstalls nothing from an empty home", async () => {
    const home = scratchHome();
    expect((await adapter.uninstall(home)).changed).toBe(false);
    expect(home.snapshot()).toEqual({});
  });

  for (const [variable, moved] of Object.entries(expected.overrides ?? {})) {
    it(`follows ${variable}, and keeps it for a restore`, async () => {
      const home = scratchHome();
      home.env[variable] = home.path("moved");
      await install(home);
      expect(await adapter.status(home)).toMatchObject({
        state: "current",
        path: home.path(moved),
      });
      expect(existsSync(home.path(file))).toBe(false);
      expect(adapter.restore.keepEnv).toContain(variable);
    });
  }

  it("judges an installed file by its marker and its content", async () => {
    const home = scratchHome();
    const marker = /NAGI_INTEGRATION_VERSION=\d+/;
    const cases: [string, (text: string) => string][] = [
      ["outdated", (text) => text.replace(marker, "")],
      ["outdated", (text) => `${text}\n`],
      ["current", (text) => text.replace(marker, "NAGI_INTEGRATION_VERSION=999")],
    ];
    await install(home);
    for (const [state, change] of cases) {
      edit(home.path(file), change);
      expect(await stateOf(home)).toBe(state);
      expect((await install(home)).changed).toBe(true);
      expect(await adapter.status(home)).toMatchObject({
        state: "current",
        installedVersion: adapter.version,
      });
    }
  });

  it("is not current when its file is unreadable or unregistered", async () => {
    const home = scratchHome();
    for (const { path } of configsOf(await install(home))) {
      rmSync(path);
      expect(await stateOf(home), path).toBe("broken");
      await install(home);
    }
    rmSync(home.path(file));
    mkdirSync(home.path(file));
    expect(await stateOf(home)).toBe("broken");
  });

  it("refuses a broken or read-only file by name, and changes nothing", async () => {
    const home = scratchHome();
    const planned = await adapter.install({ ...home, createDir: true, dryRun: true });
    const spoiled: [string, string, number][] = [
      [home.path(file), "", 0o444],
      ...configsOf(planned).flatMap(({ path }): [string, string, number][] => [
        [path, '{ "a": [1 }\n', 0o644],
        [path, "", 0o444],
      ]),
    ];
    for (const [path, text, mode] of spoiled) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      chmodSync(path, mode);
      const before = home.snapshot();
      await expect(install(home)).rejects.toMatchObject({ name: "IntegrationError", file: path });
      expect(home.snapshot()).toEqual(before);
      rmSync(path);
    }
  });

  it("delivers a sample session from a home whose name needs quoting", async () => {
    const home = scratchHome({}, `it's a $HOME é "x" \\ !`);
    await install(home);
    const findings = await adapter.diagnose(home);
    expect(findings.find(({ check }) => check === "delivery")).toMatchObject({ level: "ok" });
    expect((await adapter.uninstall(home)).changed).toBe(true);
    expect(JSON.stringify(home.snapshot())).not.toContain("nagi-agent-state");
  });

  if (adapter.events) describeHookContract(adapter, adapter.events);
}
