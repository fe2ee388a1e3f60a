import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { ENGINES } from "../../cli/test/harness.js";
import { packages, ROOT } from "../src/workspace.js";
import { emptyDirectory, homeWith, sh } from "./outside.js";

const cli = packages.find(({ name }) => name === "@nagi/cli");

const SOURCES = {
  "a tarball": { name: cli.name, prepare: async () => cli.tarball },
  "a git URL": {
    name: "nagi",
    // A repository of the working tree, so that uncommitted changes and shallow clones work too.
    async prepare(directory) {
      const git = `git --git-dir='${directory}/nagi.git' --work-tree='${ROOT}'`;
      await sh(`git init -q --bare '${directory}/nagi.git'; ${git} add -A`, ROOT);
      const author = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
      await sh(`${git} ${author} commit -q --no-verify -m Test`, ROOT);
      return `git+file://${directory}/nagi.git`;
    },
  },
};

describe.each(Object.entries(SOURCES))("installed from %s", (_, { name, prepare }) => {
  const prefix = emptyDirectory();
  beforeAll(async () => {
    await sh(`npm install -g --prefix '${prefix}' '${await prepare(prefix)}'`, prefix);
  });

  it("is a copy that stands alone", async () => {
    expect(lstatSync(join(prefix, "lib/node_modules", name)).isDirectory()).toBe(true);
    expect(await homeWith(prefix).nagi("--version")).toBe(`${cli.version}\n`);
  });

  it.each(ENGINES)("installs an integration, starts a pane and shows it (%s)", async (engine) => {
    const { box, nagi, onTerminal } = homeWith(prefix, { engine });
    await nagi("integration", "install", "claude", "--create-dir");
    expect(await nagi("integration", "status")).toContain("claude: current");
    box.program(
      "claude",
      `echo '{"hook_event_name":"SessionStart","session_id":"s-1"}' | sh ~/.claude/hooks/nagi-agent-state.sh
      echo started; read -r _`,
    );
    await nagi("agent", "start", "review", "--", "claude");
    await expect.poll(() => box.text("w1:p1")).toContain("started");
    await expect
      .poll(() => box.pane("w1:p1"))
      .toMatchObject({ agent: "claude", agent_session: { value: "s-1" } });
    await expect.poll(onTerminal("dashboard")).toMatch(/idle.*review|review.*idle/);
  });

  it("has its completions and its adapter kit", async () => {
    const { box, nagi } = homeWith(prefix);
    expect(await nagi("completion", "fish")).toContain("nagi adapter add");
    await nagi("adapter", "create", "acme", "acme");
    for (const file of ["src/index.ts", "test/screens/idle-prompt.txt", "vendor/nagi-core.tgz"]) {
      expect(existsSync(join(box.home, "acme", file)), file).toBe(true);
    }
  });
});
