// Runs the code blocks of docs/recipes.md as they stand there, with a stand-in for Claude Code.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { ENGINES, type Sandbox, sandbox, which } from "./harness.js";
import { prefixOf } from "./hosts.js";
import { codeBlocks, page } from "./pages.js";
import { withRepo } from "./repos.js";
import { STAND_IN } from "./stand-in.js";
import { skipOffer, terminal } from "./user.js";

const RECIPES = new Map(
  page("docs/recipes.md")
    .split(/^## /m)
    .slice(1)
    .map((section) => [section.split("\n")[0], codeBlocks(section).map(({ code }) => code)]),
);
const SETTINGS = '{\n  "model": "opus"\n}\n';
const HAS_BWRAP = spawnSync("bwrap", ["--ro-bind", "/", "/", "true"]).status === 0;

/** Fires the hook that is installed in its account, and notes each start in its directory. */
const CLAUDE = `
[ "$1" != --version ] || exec echo 2.1.358
TALK=\${2:-talk-$$}
account=\${CLAUDE_CONFIG_DIR:-$HOME/.claude}
echo "$account $*" >>.env.starts
touch ~/escaped 2>/dev/null
find ~/.config ~/.local -type s >>.env.sockets
echo '{"hook_event_name":"SessionStart","source":"startup","session_id":"'$TALK'"}' |
  sh "$account/hooks/nagi-agent-state.sh"
${STAND_IN}`;

/** What the page takes for granted. */
async function withClaude(box: Sandbox): Promise<Sandbox> {
  box.program("claude", CLAUDE);
  box.write(".claude/settings.json", SETTINGS);
  expect((await box.run("integration install claude")).code).toBe(0);
  return skipOffer(box);
}

const read = (box, path) => readFileSync(join(box.home, path), "utf8");
const has = (box, path) => existsSync(join(box.home, path));

/** Does what a reader would: adds a block to the file that it names, or else runs it. */
async function follow(box: Sandbox, ...blocks: string[]): Promise<string> {
  let printed = "";
  for (const block of blocks) {
    const file = /^# ~\/(\S+)\n/.exec(block)?.[1];
    if (file) {
      box.write(file, (has(box, file) ? read(box, file) : "") + block);
      continue;
    }
    // A script that looks at a command's status must get that far.
    const flags = block.includes("$?") ? "-c" : "-ec";
    const { code, stdout, stderr } = await box.spawn(["/bin/sh", flags, block]).finished;
    expect(code, `${block}\n${stderr}`).toBe(0);
    printed += stdout;
  }
  return printed;
}

async function conversationOf(box: Sandbox, name: string): Promise<string> {
  await expect.poll(() => box.pane(name)).toMatchObject({ agent_status: "idle", resumable: true });
  return (await box.pane(name)).agent_session.value;
}

async function reboot(box: Sandbox): Promise<void> {
  expect((await box.run("server stop")).code).toBe(0);
  await box.start();
}

const tested = new Set<string>();
function recipe(title: string, test: (blocks: string[]) => Promise<void>, canRun = true) {
  tested.add(title);
  it.runIf(canRun)(title, () => test(RECIPES.get(title)));
}

recipe("Two branches at once", async ([start, merge]) => {
  const { box, src, git, gitIn } = withRepo();
  await follow(await withClaude(box), start);
  const [login, search] = [join(src, "shop-fix-login"), join(src, "shop-search")];
  await expect.poll(() => box.pane("login")).toMatchObject({ cwd: login, branch: "fix/login" });
  await expect.poll(() => box.pane("search")).toMatchObject({ cwd: search, branch: "search" });

  gitIn(login, "commit", "--allow-empty", "-m", "Fix the login");
  await follow(box, merge);
  expect(git("log", "-1", "--format=%s")).toBe("Fix the login");
  expect(readdirSync(src)).toEqual(["shop", "shop-search"]);
});

recipe("Two accounts", async (blocks) => {
  const box = await withClaude(sandbox());
  await follow(box, ...blocks);
  const [office, hobby] = [await conversationOf(box, "office"), await conversationOf(box, "hobby")];
  await reboot(box);
  await expect
    .poll(() => read(box, ".env.starts").split("\n").slice(2, -1).sort())
    .toEqual([
      `${box.home}/.claude --resume ${hobby}`,
      `${box.home}/.claude-work --resume ${office}`,
    ]);
});

recipe(
  "A sandbox",
  async (blocks) => {
    const box = await withClaude(withRepo({ engine: ENGINES.at(-1) }).box);
    // The scratch home is under /tmp, which the script would hide.
    const keepHome = (block) => block.replace("--tmpfs /tmp", "$& --ro-bind ~ ~");
    await follow(box, ...blocks.map(keepHome));
    const talk = await conversationOf(box, "risky");
    await reboot(box);
    await expect.poll(() => read(box, "src/shop/.env.starts")).toContain(`--resume ${talk}`);
    expect((await box.run("agent ask risky hello")).stdout).toBe("secret-answer to hello\n");
    expect(has(box, "escaped")).toBe(false);
    expect(read(box, "src/shop/.env.sockets")).toBe("");
  },
  HAS_BWRAP,
);

recipe("Scripting a turn", async ([script]) => {
  const box = await withClaude(withRepo().box);
  await follow(box, script);
  expect(read(box, "src/shop/review.md")).toBe("secret-answer to Review the last commit\n");
  expect((await box.result("agent list")).agents).toEqual([]);
  expect(await follow(box, script.replace("Review the", "tool"))).toContain("It has a question");
});

recipe(
  "My own tmux",
  async (blocks) => {
    const box = await withClaude(sandbox());
    await follow(box, ...blocks);
    const own = ["-u", "-S", join(box.home, "own-tmux.sock"), "-f", join(box.home, ".tmux.conf")];
    const windows = ["new", "echo my shell; cat", ";", "neww", "-d", "claude; exit"];
    const mine = terminal(box, "tmux", ...own, ...windows);
    await mine.sees("my shell");
    await expect
      .poll(() => box.result("agent list"))
      .toMatchObject({ agents: [{ place: "tmux" }] });
    expect((await box.run("agent ask claude tool")).code).toBe(3);
    await mine.sees("▲1");

    mine.type("\x02a");
    await mine.sees(/NEEDS YOU[\s\S]*your tmux/);
    mine.type("\r");
    await mine.sees(/^(?![\s\S]*NEEDS YOU)[\s\S]*Do you want to proceed/);

    mine.type("\x020");
    await mine.sees("my shell");
    mine.type("\x02N");
    await mine.sees("Do you want to proceed");
  },
  ENGINES.includes("tmux"),
);

recipe("A remote machine", async (blocks) => {
  const [here, there] = [sandbox(), await withClaude(sandbox())];
  const [enter] = prefixOf(there);
  here.program("ssh", `until [ "$1" = build ]; do shift; done; shift; exec ${enter} sh -c "$*"`);
  expect(await follow(here, ...blocks)).toMatch(/^secret-answer to Summarise the README\n$/m);
  expect((await here.result("agent list --all-hosts")).agents).toMatchObject([
    { host: "build", name: "docs" },
  ]);
});

recipe(
  "A notification on my phone",
  async ([settings, reload]) => {
    const posted = [];
    const phone = createServer(async (request, response) => {
      posted.push(await text(request));
      response.end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void phone.close());
    await once(phone, "listening");
    const { port } = phone.address() as AddressInfo;
    const local = settings.replace(/https:[^\s']+/, `http://127.0.0.1:${port}`);
    expect(local.match(/\w+:\/\/[\w.]+/g)).toEqual(["http://127.0.0.1"]);

    const box = await withClaude(sandbox());
    await box.result("agent start review -- claude");
    await follow(box, local, reload);
    expect((await box.run("agent ask review tool")).code).toBe(3);
    await expect.poll(() => posted).toEqual(["review needs you"]);
  },
  Boolean(which("curl")),
);

recipe("Removing everything", async (blocks) => {
  const box = await withClaude(sandbox());
  await box.result("agent start review -- claude");
  const talk = await conversationOf(box, "review");
  await box.run("agent ask review hello");
  await follow(box, ...blocks);
  await expect(box.client.request("ping", {})).rejects.toMatchObject({ code: "no_server" });
  expect(read(box, ".claude/settings.json")).toBe(SETTINGS);
  const ours = [".config/nagi", ".local/state/nagi", ".claude/hooks/nagi-agent-state.sh"];
  expect(ours.filter((path) => has(box, path))).toEqual([]);
  expect(read(box, `.claude/projects/p/${talk}.jsonl`)).toContain("hello");
});

it("has a test for every recipe", () => {
  expect([...RECIPES.keys()]).toEqual([...tested]);
});
