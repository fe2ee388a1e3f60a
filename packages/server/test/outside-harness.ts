import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { scriptText } from "../../core/src/hook/script-text.js";
import { scratchHost, standInAdapter } from "./server-harness.js";
import { userRuns } from "./user-terminal.js";

export const WATCH = "[watch]\noutside = true";

const events = {
  sessionId: ["id"],
  rules: [
    { on: ["Start"], does: ["identify", "finish"] },
    { on: ["Work"], does: ["answer", "work"] },
    { on: ["Ask"], does: ["ask"] },
    { on: ["Stop"], does: ["finish"] },
  ],
};
const statusFile = {
  path: "status/{pid}.json",
  rules: ["working", "blocked", "idle"].map((state) => ({ when: { is: state }, state })),
  conversation: "id",
  waitsFor: "for",
  startTicks: "ticks",
};
const input = {
  dialogs: [
    {
      region: { last: 9 },
      option: "^(?<number>\\d)\\. ",
      keys: { pick: "number", deny: ["esc"] },
    },
  ],
  promptBoxes: [{ when: { contains: "at rest" }, region: { last: 1 }, omit: ["^at rest"] }],
};
const readTurns = async ({ conversation }) => [{ answer: `said in ${conversation.id}` }];

/** A scratch home whose server watches outside its panes. Only what runs in that home is its to see. */
export function watchingHost({ config = WATCH, daemon = undefined } = {}) {
  const host = scratchHost("embedded");
  const shared = { sharedDaemon: true, daemonArgument: "--daemon", headless: ["-p"] };
  const adapters = [
    standInAdapter("drawn", { statusFile, input, readTurns, process: { headless: ["-p"] } }),
    standInAdapter("hooked", { authority: "lifecycle", events }),
    standInAdapter("shared", { daemon, events, process: shared }),
  ];
  host.configure(config);
  for (const id of ["hooked", "shared"]) {
    const script = join(host.home, `${id}.sh`);
    writeFileSync(script, scriptText(id, events));
    const trace = `$([ "$1" = Start ] && echo session)`;
    // As agents do, it starts its hook through a shell.
    writeFileSync(
      join(host.home, `${id}-event`),
      `echo "{\\"hook_event_name\\":\\"$1\\",\\"id\\":\\"$2\\"}" | sh ${script} ${trace}`,
    );
  }
  const agents = async () => (await host.call("agent.list")).agents;
  return {
    ...host,
    agents,
    start: (options) => host.start({ adapters, ...options }),
    stop: () => host.server.stop(),
    async reconfigure(text) {
      host.configure(text);
      await host.call("server.reload_config");
    },
    /** Waits until there is just one agent, with these fields. */
    async sole(fields) {
      await expect.poll(agents).toMatchObject([fields]);
      return (await agents())[0];
    },
    says(pid, fields) {
      writeFileSync(join(host.directory("status"), `${pid}.json`), JSON.stringify(fields));
    },
    /** Waits for this many starts of a stand-in outside the panes, and gives the pid of the last. */
    async started(count = 1) {
      await expect.poll(() => host.starts("")).toHaveLength(count);
      return host.starts("").at(-1).pid;
    },
    /** Types a command into a shell on a terminal that is neither Nagi's nor tmux's. */
    terminal(command, env = {}) {
      const user = userRuns(["/bin/sh", "-i"], { ...host.env, ...env });
      const run = (line) => user.type(`${line}\r`);
      run(`cd; ${command}`);
      return { ...user, run };
    },
  };
}

/** A tmux server of the user's own, on a socket in the scratch home. */
export function usersTmux(host, name = "tmux.sock") {
  const program = ["tmux", "-u", "-S", join(host.home, name)];
  const options = { env: host.env, cwd: host.home, encoding: "utf8" } as const;
  const tmux = (...args) => execFileSync("tmux", [...program.slice(1), ...args], options).trim();
  const pid = Number(tmux("-f", "/dev/null", "new", "-d", "-P", "-F", "#{pid}", "/bin/sh"));
  onTestFinished(() => {
    if (!existsSync(`/proc/${pid}`) || /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")))
      return;
    process.kill(pid, "SIGCONT");
    process.kill(pid);
  });
  const run = (pane, line) => tmux("send-keys", "-t", pane, line, "Enter");
  return {
    pid,
    tmux,
    run,
    /** Types a command into a shell in a new window. */
    window(command) {
      const pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "/bin/sh");
      run(pane, command);
      return pane;
    },
    async attach() {
      const user = userRuns([...program, "attach"], host.env);
      await expect.poll(() => tmux("list-clients")).not.toBe("");
      return user;
    },
  };
}
