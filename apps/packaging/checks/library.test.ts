import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { devDependencies as tools } from "../../../package.json";
import { sandbox } from "../../cli/test/harness.js";
import { libraries, ROOT } from "../src/workspace.js";
import { codeBlocks, emptyDirectory, sh, write } from "./outside.js";

const install = (...names) => `npm install -D ${names.map((n) => `'${n}@${tools[n]}'`).join(" ")}`;
const TSC = "npx tsc --strict --module nodenext --target es2023 --types node";
const tracked = (...patterns) =>
  execFileSync("git", ["ls-files", ...patterns], { cwd: ROOT, encoding: "utf8" })
    .trim()
    .split("\n");

describe("a project with one adapter, set up as docs/library.md says", () => {
  const project = emptyDirectory();
  const [methods, host] = codeBlocks("docs/library.md", "ts");
  let installed: string[];

  beforeAll(async () => {
    const [setUp] = codeBlocks("docs/library.md", "sh");
    write(join(project, "package.json"), '{ "type": "module" }');
    await sh(setUp, project, { NAGI: ROOT });
    installed = readdirSync(join(project, "node_modules"), { recursive: true });
    write(join(project, "methods.ts"), methods);
    write(join(project, "host.ts"), host);
    await sh(`${install("typescript", "@types/node")}; ${TSC} methods.ts host.ts`, project);
  });

  it("has neither the server nor native code", () => {
    expect(installed).toContain("@nagi/adapter-claude");
    expect(installed.filter((path) => /@nagi\/server|\.node$|binding\.gyp$/.test(path))).toEqual(
      [],
    );
  });

  it("prints what the first example's comments say", async () => {
    const { finished } = sandbox().spawn([process.execPath, join(project, "methods.js")]);
    const promised = methods.match(/(?<=console\.log.*\/\/ ).*\n/g).join("");
    expect(await finished).toEqual({ code: 0, stdout: promised, stderr: "" });
  });

  it("receives the adapter's report in a host of 20 lines", async () => {
    expect(host.trimEnd().split("\n").length).toBeLessThanOrEqual(20);
    const box = sandbox();
    box.program("node", `exec '${process.execPath}' "$@"`);
    box.program(
      "claude",
      `hook=$(node -p 'require("./.claude/settings.json").hooks.SessionStart[0].hooks[0].command')
      echo '{"hook_event_name":"SessionStart","session_id":"s-1"}' | sh -c "$hook"`,
    );
    expect(await box.spawn([process.execPath, join(project, "host.js")]).finished).toEqual({
      code: 0,
      stdout: "To continue: claude --resume s-1\n",
      stderr: "",
    });
  });
});

describe("a project with every library", () => {
  const project = emptyDirectory();
  const entries = libraries.flatMap(({ name, exports }) =>
    Object.keys(exports).map((path) => join(name, path)),
  );

  beforeAll(async () => {
    write(join(project, "package.json"), '{ "type": "module" }');
    const tarballs = libraries.map(({ tarball }) => `'${tarball}'`).join(" ");
    await sh(`${install("typescript", "@types/node", "vitest")} ${tarballs}`, project);
  });

  it("type-checks every entry point, and every TypeScript example in the docs", async () => {
    const compiled = tracked("examples/*.ts", "apps/cli/template/*.ts").map((file) =>
      readFileSync(join(ROOT, file), "utf8"),
    );
    for (const page of tracked("*.md")) {
      for (const [index, block] of codeBlocks(page, "ts").entries()) {
        // An excerpt is compiled and run where it comes from.
        if (compiled.some((source) => source.includes(block))) continue;
        write(join(project, `${page.replaceAll("/", "-")}-${index}.ts`), block);
      }
    }
    const imports = entries.map((entry, index) => `export * as entry${index} from "${entry}";`);
    write(join(project, "entries.ts"), imports.join("\n"));
    // What Pi passes to the extension in which its README's example stands.
    const pi = "declare const pi: { events: { emit(name: string, data: object): void } };";
    write(join(project, "pi.d.ts"), pi);
    expect(await sh(`${TSC} --noEmit *.ts`, project)).toBe("");
  });

  // The testkit imports vitest, and so works only inside it.
  it.each(entries.filter((entry) => !entry.includes("testkit")))(
    "imports %s with no side effect",
    async (entry) => {
      const box = sandbox();
      const probe = `import fs from "node:fs";
        const look = () => JSON.stringify([
          Reflect.ownKeys(globalThis).map(String),
          process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
          [process.emit, process.cwd, fs.close].map((each) => String(each)),
          process.env,
          fs.readdirSync(process.env.HOME, { recursive: true }),
        ]);
        const before = look();
        await import("${entry}");
        if (look() !== before) console.log(before, look());`;
      const argv = [process.execPath, "--input-type=module", "-e", probe];
      const outcome = await box.spawn(argv, { cwd: project }).finished;
      expect(outcome).toEqual({ code: 0, stdout: "", stderr: "" });
    },
  );
});
