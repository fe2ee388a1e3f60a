import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  ENGINES,
  findOnPath,
  held,
  resumed,
  runningHost,
  scratchHost,
  startWithSession,
} from "./server-harness.js";

function write(host, name, text = "") {
  const file = join(host.home, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${text}\n`);
  return file;
}

const withShell = (host, shell) => ({ env: { ...host.env, SHELL: findOnPath(shell) } });

describe("the user's start-up files", () => {
  const EXPORTS = 'echo welcome; export MODEL_KEY=from-file PATH="$HOME/later:$PATH"';

  for (const [shell, file, text] of [
    ["bash", ".bashrc", `case $- in *i*) ;; *) return ;; esac\n${EXPORTS}`],
    ["bash", ".bash_profile", EXPORTS],
    ["bash", ".bashrc", `read answer; ${EXPORTS}`],
    ["bash", ".bashrc", `${EXPORTS}; exec sh`],
    ["bash", ".bashrc", `${EXPORTS}; ! command -v fish || exec fish`],
    ["zsh", ".zshrc", EXPORTS],
    ["zsh", ".zprofile", EXPORTS],
    ["fish", ".config/fish/config.fish", "set -gx MODEL_KEY from-file; set -gx PATH ~/later $PATH"],
  ]) {
    it.runIf(findOnPath(shell))(
      `give a resumed agent its key and PATH: ${file}, ${text}`,
      async () => {
        const host = await runningHost();
        const paneId = await startWithSession(host, "MODEL_KEY=old drawn");
        write(host, file, text);
        renameSync(join(host.home, "bin/drawn"), join(host.directory("later"), "drawn"));
        await resumed(host, paneId, withShell(host, shell));
        const { MODEL_KEY, PATH, NAGI_PRINT_ENV } = host.variables(paneId);
        expect([MODEL_KEY, NAGI_PRINT_ENV]).toEqual(["from-file", undefined]);
        // The server's own directories stay ahead of the system's.
        expect(PATH.split(":").slice(0, 2)).toEqual([`${host.home}/later`, `${host.home}/bin`]);
        expect(host.server.notices).toEqual([]);
      },
    );
  }

  it.each([
    ["hangs", "sleep 600", /a command in them took too long/, "after"],
    ["runs another program", "exec true", /did not reach its prompt/, undefined],
  ])("are asked once if one %s, and every agent is resumed", async (_, line, warning, rest) => {
    const host = await runningHost();
    const first = await startWithSession(host, "drawn");
    const second = (await host.agent("drawn")).paneId;
    await host.session(second, "drawn", "s2");
    write(host, ".profile", `echo asked >>~/asked; ${line}; export REST=after`);
    await resumed(host, first);
    expect(host.variables(first).REST).toBe(rest);
    await expect.poll(() => host.starts(second)).toHaveLength(2);
    expect(readFileSync(join(host.home, "asked"), "utf8")).toBe("asked\n");
    expect(host.server.notices).toEqual([expect.stringMatching(warning)]);
  });
});

it.runIf(findOnPath("direnv"))("loads the .envrc that the agent had, and no other", async () => {
  const host = await runningHost();
  for (const name of ["shop", "blog"]) {
    execFileSync(
      "direnv",
      ["allow", write(host, `${name}/.envrc`, `export MODEL_KEY=${name} ${name}=1`)],
      { env: host.env },
    );
  }
  const shop = await startWithSession(host, `export DIRENV_DIR="-$PWD" MODEL_KEY=shop; drawn`, {
    cwd: "shop",
  });
  const plain = (await host.agent("drawn")).paneId;
  await host.session(plain, "drawn", "s2");

  const cwd = join(host.home, "blog");
  const inBlog = JSON.parse(
    execFileSync("direnv", ["export", "json"], { cwd, env: host.env, stdio: "pipe" }),
  );
  await resumed(host, shop, { env: { ...host.env, ...inBlog } });
  await expect.poll(() => host.starts(plain)).toHaveLength(2);
  expect(host.variables(shop)).toMatchObject({ MODEL_KEY: "shop", shop: "1" });
  expect([host.variables(shop).blog, host.variables(plain).blog]).toEqual([undefined, undefined]);
});

describe("an endpoint", () => {
  async function restartWith(line, now, outcome) {
    const host = await runningHost();
    write(host, "settings", "key in NAMED_KEY");
    const paneId = await startWithSession(host, `${line} drawn`);
    write(host, ".profile", `export A=b ${now}`);
    const text = await outcome(host, paneId);
    const { MODEL_URL, MODEL_KEY, MODEL_TOKEN } = host.variables(paneId);
    return outcome === held ? text : [MODEL_URL, MODEL_KEY, MODEL_TOKEN];
  }

  it.each([
    [
      "with no key that served another program",
      "CLOUD_KEY=a",
      "",
      [undefined, undefined, undefined],
    ],
    [
      "with its key",
      "MODEL_URL=http://gw MODEL_KEY=a",
      "MODEL_KEY=a",
      ["http://gw", "a", undefined],
    ],
    [
      "with its new key",
      "MODEL_URL=http://gw MODEL_KEY=a",
      "MODEL_URL=http://gw MODEL_KEY=b",
      ["http://gw", "b", undefined],
    ],
    [
      "without another's key",
      "MODEL_URL=http://gw",
      "MODEL_TOKEN=b",
      ["http://gw", undefined, undefined],
    ],
    ["unset, if it was", "", "MODEL_URL=http://gw MODEL_KEY=b", [undefined, undefined, undefined]],
    [
      "from the shell, if it is a secret",
      "MODEL_URL=http://u:p@gw",
      "MODEL_URL=http://u:p@gw",
      ["http://u:p@gw", undefined, undefined],
    ],
  ])("comes back %s", async (_, line, now, expected) => {
    expect(await restartWith(line, now, resumed)).toEqual(expected);
  });

  it.each([
    ["MODEL_URL=http://gw MODEL_KEY=a", "", "it had MODEL_KEY, which is not set now"],
    ["MODEL_URL=http://gw MODEL_KEY=a", "MODEL_KEY=b", "it had another MODEL_KEY"],
    ["PROFILE_DIR=/work MODEL_KEY=a", "MODEL_KEY=b", "it had another MODEL_KEY"],
    ["MODEL_URL=http://cloud CLOUD_KEY=a", "", "it had CLOUD_KEY"],
    ["NAMED_KEY=a", "", "it had NAMED_KEY"],
    ["MODEL_URL='http://gw?key=a'", "", "it had MODEL_URL, which is not set now"],
  ])("holds the resume of %s when the shell has %j", async (line, now, message) => {
    expect(await restartWith(line, now, held)).toContain(message);
  });
});

it("resumes a session that the first release saved", async () => {
  const host = await runningHost();
  await host.server.stop();
  const launch = { flags: ["--model", "m", "--yolo"], env: { PROFILE_DIR: "/p" }, cwd: host.home };
  const panes = [{ id: "w1:p1", cwd: host.home, session: { agent: "drawn", id: "s1", launch } }];
  const workspaces = [{ id: "w1", label: "old", next_pane: 2, panes }];
  writeFileSync(
    host.paths.sessionFile,
    JSON.stringify({ version: 1, next_workspace: 2, workspaces }),
  );
  const env = { ...host.env, MODEL_URL: "http://gw", MODEL_KEY: "a" };
  expect(await resumed(host, "w1:p1", { env })).toMatchObject({
    args: "--resume s1 --model m --yolo",
    profile: "/p",
  });
  expect(host.variables("w1:p1")).toMatchObject({ MODEL_URL: "http://gw", MODEL_KEY: "a" });
});

describe.each(ENGINES)("on the %s engine", (engine) => {
  it("gives a command its caller's environment, less the caller's terminal, pane and agent", async () => {
    const host = scratchHost(engine);
    await host.start({ env: { ...host.env, ONLY_SERVER: "1" } });
    const own = {
      TMUX: "/outer",
      NAGI_PANE_ID: "w9:p9",
      NAGI_AGENT: "hooked",
      DRAWN_CHILD: "1",
      PAGER: "cat",
    };
    const caller_env = { ...host.env, ...own, PROFILE_DIR: "/caller", BOTH: "caller" };
    const paneId = await startWithSession(host, {
      argv: ["drawn"],
      caller_env,
      env: { BOTH: "flag" },
    });
    const variables = host.variables(paneId);
    expect(variables).toMatchObject({ PROFILE_DIR: "/caller", BOTH: "flag", NAGI_PANE_ID: paneId });
    expect(
      Object.keys(variables).filter((name) =>
        /^(TMUX|NAGI_AGENT|DRAWN_CHILD|PAGER|ONLY_SERVER)$/.test(name),
      ),
    ).toEqual([]);
  });

  it("lets new panes and running agents follow the newest login", async () => {
    const host = scratchHost(engine);
    const [old, fresh] = [write(host, "old.sock"), write(host, "new.sock")];
    await host.start({ env: { ...host.env, SSH_AUTH_SOCK: old, DISPLAY: ":0", XAUTHORITY: "/x" } });
    const running = (await host.agent("drawn")).paneId;
    const agentOf = (paneId) => realpathSync(host.variables(paneId).SSH_AUTH_SOCK);
    expect(agentOf(running)).toBe(old);

    const terminal = host.client.connect();
    await terminal.request("pane.attach", {
      pane_id: running,
      caller_env: { SSH_AUTH_SOCK: fresh, DISPLAY: ":1" },
    });
    terminal.close();
    expect(agentOf(running)).toBe(fresh);
    // A caller in a pane has a copy of the old login, and a script has none.
    const later = (await host.agent("drawn", { caller_env: host.variables(running) })).paneId;
    const last = (await host.agent("drawn", { caller_env: host.env })).paneId;
    const onPurpose = { ...host.variables(running), DISPLAY: ":99" };
    const chosen = await startWithSession(host, { argv: ["drawn"], caller_env: onPurpose });
    expect(host.variables(chosen).DISPLAY).toBe(":99");
    for (const paneId of [later, last]) {
      const { DISPLAY, XAUTHORITY } = host.variables(paneId);
      expect([agentOf(paneId), DISPLAY, XAUTHORITY]).toEqual([fresh, ":1", undefined]);
    }
  });
});

it("goes back to an older login's SSH agent when the newest has ended, and forms no loop", async () => {
  const host = scratchHost();
  const [old, fresh] = [write(host, "old.sock"), write(host, "new.sock")];
  await host.start({ env: { ...host.env, SSH_AUTH_SOCK: old } });
  const link = host.variables((await host.agent("drawn")).paneId).SSH_AUTH_SOCK;
  const usersLink = join(host.home, "stable.sock");
  symlinkSync(link, usersLink);
  for (const SSH_AUTH_SOCK of [fresh, usersLink]) {
    await host.shell({ caller_env: { SSH_AUTH_SOCK } });
    expect(realpathSync(link)).toBe(fresh);
  }
  rmSync(fresh);
  await expect.poll(() => realpathSync(link)).toBe(old);
});
