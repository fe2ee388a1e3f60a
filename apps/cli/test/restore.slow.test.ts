import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { builtInAdapters } from "../src/registry.js";
import { ENGINES, type Sandbox, sandbox } from "./harness.js";

/** Per agent: its config variable, safe launch flags, and the command that resumes `{}`. */
const AGENTS = {
  pi: ["PI_CODING_AGENT_DIR", "--model m", "pi --session {}"],
  omp: ["PI_CODING_AGENT_DIR", "--model m", "omp --resume={}"],
  claude: ["CLAUDE_CONFIG_DIR", "--model m --permission-mode plan", "claude --resume {}"],
  codex: ["CODEX_HOME", "-m m --sandbox=read-only", "codex resume {}"],
  copilot: ["COPILOT_HOME", "--allow-all-tools --model m", "copilot --resume={}"],
  devin: ["XDG_CONFIG_HOME", "--permission-mode auto", "devin --resume {}"],
  droid: ["FACTORY_HOME_OVERRIDE", "--auto low", "droid --resume {}"],
  kimi: ["KIMI_CODE_HOME", "--yolo", "kimi --session {}"],
  opencode: ["XDG_CONFIG_HOME", "--agent plan", "opencode --session {}"],
  kilo: ["XDG_CONFIG_HOME", "-m m", "kilo --session {}"],
  hermes: ["HERMES_HOME", "--tui", "hermes --resume {}"],
  qodercli: ["QODER_CONFIG_DIR", "--model m", "qodercli --resume {}"],
  cursor: ["CURSOR_CONFIG_DIR", "--model m", "cursor-agent --resume {}"],
  mastracode: ["", "", "mastracode --thread {}"],
  gemini: ["GEMINI_CLI_HOME", "--approval-mode plan", "gemini --resume {}"],
  grok: ["GROK_HOME", "--permission-mode plan", "grok --resume {}"],
};
type Id = keyof typeof AGENTS;

const words = (text: string) => text.split(" ").filter(Boolean);

/** Installs an integration under a profile of its own, and puts a stand-in for its agent on PATH. */
async function standIn(box: Sandbox, id: Id) {
  const [variable, flags, resume] = AGENTS[id];
  const [executable] = words(resume);
  const adapter = builtInAdapters.find((each) => each.id === id);
  const cwd = join(box.home, `it's ${id}`);
  const profile = variable && join(box.home, `profile of ${id}`);
  const env = variable ? { [variable]: profile } : {};
  const byPath = id === "pi" || id === "omp";
  const session = byPath ? `${cwd}/$(touch run).jsonl` : `${id}; $(touch run)`;
  const log = box.write(`${id}.log`, "");
  mkdirSync(cwd);

  const context = { env: { ...box.env, ...env } };
  await adapter.install({ ...context, createDir: true });
  const { path: installed } = await adapter.status(context);
  const event = box.write(
    `${id}.json`,
    JSON.stringify({
      hook_event_name: id === "cursor" ? "sessionStart" : "SessionStart",
      session_id: session,
      // Only a conversation that it has saved can be resumed.
      ...(id === "gemini" && { source: "resume" }),
    }),
  );
  box.program(
    executable,
    `echo "$(printf '%s|' "$(pwd)" "${variable && `$${variable}`}" "$API_KEY" "$@")" >>'${log}'
    [ ! -e "$HOME/fail" ] || { echo 'No such conversation'; exit 1; }
    ${adapter.events ? `sh '${installed}' session <'${event}'` : ""}
    read -r line`,
  );
  const launches = () => readFileSync(log, "utf8").split("\n").filter(Boolean);
  const resumeArgs = words(resume).map((word) => word.replace("{}", () => session));

  return {
    id,
    cwd,
    session,
    installed,
    launches,
    /** The line that the stand-in records when it is resumed rightly. */
    resumed: [cwd, profile, "", ...resumeArgs.slice(1), ...words(flags), ""].join("|"),

    /** Starts it with a prompt and secrets, and resolves to its pane once the session is known. */
    async start(variables = env) {
      const { agent } = await box.client.request("agent.start", {
        name: `my-${id}`,
        cwd,
        env: { ...variables, API_KEY: "s3cret" },
        argv: [executable, "--api-key", "s3cret", ...words(flags), "a private prompt"],
      });
      const { pane_id } = agent;
      await expect.poll(launches).toHaveLength(1);
      await expect.poll(() => box.pane(pane_id)).toMatchObject({ agent: id });
      // A plugin runs inside its agent, so its report is sent for it.
      if (!adapter.events) {
        await box.client.request("pane.report_agent_session", {
          pane_id,
          source: `nagi:${id}`,
          agent: id,
          [byPath ? "agent_session_path" : "agent_session_id"]: session,
        });
      }
      await expect.poll(() => readFileSync(box.paths.sessionFile, "utf8")).toContain(session);
      return pane_id;
    },
  };
}

async function stop(box: Sandbox) {
  expect((await box.run("server stop")).code).toBe(0);
}

async function kill(box: Sandbox) {
  process.kill((await box.client.request("server.info", {})).server.pid, "SIGKILL");
  await expect.poll(() => box.client.request("ping", {}).catch((e) => e.code)).toBe("no_server");
}

/** A pane with a shell at its prompt is one in which no resume is still to come. */
async function expectShell(box: Sandbox, paneId: string) {
  await box.type(paneId, "echo shell-$((40 + 2))");
  await expect.poll(() => box.text(paneId)).toContain("shell-42");
}

it("covers every built-in agent that can be resumed", () => {
  expect(Object.keys(AGENTS)).toEqual(
    builtInAdapters.filter(({ screenOnly }) => !screenOnly).map(({ id }) => id),
  );
});

describe.each(ENGINES)("restore on the %s engine", (engine) => {
  it("brings all conversations back after a stop and after kill -9, each once", async () => {
    const box = sandbox({ engine });
    await box.start();
    const agents = [];
    for (const id of Object.keys(AGENTS) as Id[]) agents.push(await standIn(box, id));
    const panes = await Promise.all(agents.map((agent) => agent.start()));

    const expectResumes = async (count: number) => {
      for (const [index, { id, cwd, session, launches, resumed }] of agents.entries()) {
        await expect.poll(() => launches().slice(1)).toEqual(Array(count).fill(resumed));
        await expect
          .poll(() => box.pane(panes[index]))
          .toMatchObject({ name: `my-${id}`, agent: id, cwd, agent_session: { value: session } });
      }
    };
    await stop(box);
    expect(readFileSync(box.paths.sessionFile, "utf8")).not.toMatch(/s3cret|private prompt/);
    await box.start();
    await expectResumes(1);

    await kill(box);
    await box.start();
    // Under tmux the agents have outlived the server, and are adopted.
    await expectResumes(engine === "tmux" ? 1 : 2);
  });

  it("gives a shell that names an outdated integration, and resumes once it is updated", async () => {
    const box = sandbox({ engine });
    await box.start();
    const claude = await standIn(box, "claude");
    const pane = await claude.start();
    await stop(box);
    const current = readFileSync(claude.installed, "utf8");
    writeFileSync(claude.installed, current.replace(/(INTEGRATION_VERSION=)\d+/, "$15"));

    await box.start();
    await expectShell(box, pane);
    expect(await box.text(pane)).toContain("the claude integration is outdated (v5 < v6)");
    expect(await box.pane(pane)).toMatchObject({
      agent_session: { value: claude.session },
      resumable: false,
    });
    await stop(box);
    expect(claude.launches()).toHaveLength(1);

    writeFileSync(claude.installed, current);
    await box.start();
    await expect.poll(() => claude.launches().slice(1)).toEqual([claude.resumed]);
  });

  it("gives a shell that says a resume failed, and tries again at the next start", async () => {
    const box = sandbox({ engine });
    await box.start();
    const [codex, pi] = [await standIn(box, "codex"), await standIn(box, "pi")];
    const [refusing, uninstalled] = [await codex.start(), await pi.start()];
    await stop(box);
    const fail = box.write("fail", "");
    rmSync(join(box.home, "bin/pi"));

    await box.start();
    await expect.poll(() => box.text(refusing)).toMatch(/No such conversation.*resume codex/s);
    await expect.poll(() => box.text(uninstalled)).toMatch(/not found.*Could not resume pi/s);
    await expectShell(box, refusing);
    await stop(box);

    rmSync(fail);
    await box.start();
    await expect.poll(() => codex.launches().slice(1)).toEqual([codex.resumed, codex.resumed]);
    expect((await box.pane(uninstalled)).agent_session.value).toBe(pi.session);
  });

  it("gives shells with resume_agents_on_restore = false, and keeps the sessions", async () => {
    const box = sandbox({ engine, config: "[session]\nresume_agents_on_restore = false\n" });
    await box.start();
    const kimi = await standIn(box, "kimi");
    const pane = await kimi.start();
    await stop(box);

    await box.start();
    await expectShell(box, pane);
    expect(await box.pane(pane)).toMatchObject({ cwd: kimi.cwd, resumable: false });
    await stop(box);
    expect(kimi.launches()).toHaveLength(1);

    box.write(".config/nagi/config.toml", `[server]\nengine = "${engine}"\n`);
    await box.start();
    await expect.poll(() => kimi.launches().slice(1)).toEqual([kimi.resumed]);
  });

  it("resumes under the default profile, although the new server has another", async () => {
    const box = sandbox({ engine });
    await box.start();
    const claude = await standIn(box, "claude");
    await claude.start({});
    await stop(box);

    await box.run("server start", { env: { CLAUDE_CONFIG_DIR: join(box.home, "other") } });
    await expect.poll(claude.launches).toHaveLength(2);
    const [, profile] = claude.launches()[1].split("|");
    expect(profile).toBe("");
  });
});
