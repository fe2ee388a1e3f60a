import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { AgentInfo } from "@nagi/protocol/client";
import { claude } from "../drivers/claude.js";
import { fileMadeBy, promptFor } from "../model/script.js";
import { Asker, EXIT, expectExit } from "./asker.js";
import { launch } from "./conversations.js";
import type { HardCase } from "./hard-case.js";
import { Nagi } from "./nagi.js";
import type { Stage } from "./stage.js";
import { until } from "./until.js";

const SSH = "/usr/bin/ssh";
const SSHD = "/usr/sbin/sshd";

/** Real OpenSSH with no port: the client's proxy command is the server. */
interface Ssh {
  /** A second home, whose `ssh box` leads to the stage's. */
  laptop: Nagi;
  notes: string;
  trustHost(): Promise<void>;
  authorize(): Promise<void>;
  /** While this file exists, no connection can be made. */
  down: string;
  /** The pid of the latest connection's proxy, which passes its bytes on. */
  proxy(): Promise<number>;
}

async function setUpSsh({ sandbox, nagi }: Stage): Promise<Ssh> {
  assert(existsSync(SSH) && existsSync(SSHD), "This case needs OpenSSH's client and server.");
  const home = join(sandbox.root, "laptop");
  const at = (name: string): string => join(home, name);
  const write = (name: string, lines: string[], mode = 0o600): Promise<void> =>
    writeFile(at(name), `${lines.join("\n")}\n`, { mode });
  await mkdir(at("bin"), { recursive: true });
  // As root, sshd wants this empty folder.
  await mkdir("/run/sshd", { recursive: true }).catch(() => {});
  for (const key of ["host-key", "key"]) {
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", at(key)]);
  }
  await write("sshd_config", [
    `HostKey ${at("host-key")}`,
    `AuthorizedKeysFile ${at("authorized")}`,
    ...["StrictModes no", "UsePAM no", "PermitUserRC no", "PasswordAuthentication no"],
    `SetEnv HOME=${sandbox.home} PATH=${sandbox.env.PATH}`,
  ]);
  await write("proxy", [
    `[ -e ${at("down")} ] && exit 1`,
    `sh -c 'echo $$ >${at("proxy.pid")}; exec cat' | ${SSHD} -i -f ${at("sshd_config")}`,
  ]);
  await write("ssh_config", [
    `ProxyCommand /bin/sh ${at("proxy")}`,
    `IdentityFile ${at("key")}`,
    `UserKnownHostsFile ${at("known")}`,
    ...["GlobalKnownHostsFile /dev/null", "IdentitiesOnly yes", "IdentityAgent none"],
  ]);
  // ssh finds the user's own config by the passwd entry, whatever HOME says.
  await write("bin/ssh", ["#!/bin/sh", `exec ${SSH} -F ${at("ssh_config")} "$@"`], 0o755);

  const env = { HOME: home, PATH: `${at("bin")}:${sandbox.env.PATH}`, SHELL: "/bin/sh" };
  const laptop = new Nagi({ ...sandbox, home, env }, nagi.engine);
  laptop.config = `[notifications]\ncommand = 'echo "$NAGI_NOTIFY_TITLE" >>${at("notes")}'\n`;
  await write("notes", []);
  const publicKey = (key: string): Promise<string> => readFile(at(`${key}.pub`), "utf8");
  return {
    laptop,
    notes: at("notes"),
    trustHost: async () => write("known", [`box ${await publicKey("host-key")}`]),
    authorize: async () => write("authorized", [await publicKey("key")]),
    down: at("down"),
    proxy: async () => Number(await readFile(at("proxy.pid"), "utf8")),
  };
}

async function addHost({ laptop, trustHost, authorize }: Ssh): Promise<void> {
  const add = ["host", "add", "box"];
  expectExit(await laptop.attempt(add), EXIT.refused, /host key of box is not known/);
  await trustHost();
  expectExit(await laptop.attempt(add), EXIT.refused, /box wants a password or another key/);
  await authorize();
  assert.match(await laptop.run(...add), /^Added box\. It runs Nagi .* with 1 agent\./);
}

async function work(stage: Stage, ssh: Ssh): Promise<void> {
  const { laptop } = ssh;
  await stage.install(claude);
  const pane = await stage.openPane(claude);
  await launch(stage, pane);
  await addHost(ssh);

  const asker = new Asker(stage, pane);
  const listed = (what: string, test: (agent: AgentInfo) => unknown): Promise<AgentInfo> =>
    until(`the agent to be listed as ${what}`, async () => {
      const [agent] = JSON.parse(await laptop.run("agent", "list", "--all-hosts")).result.agents;
      return agent && test(agent) && agent;
    });
  const { host, pane_id } = await listed("idle", ({ agent_status }) => agent_status === "idle");
  assert.deepEqual([host, pane_id], ["box", `box/${pane.id}`]);
  const reply = asker.cue("reply");
  asker.expectAnswer(await laptop.attempt(["agent", "ask", pane_id, promptFor(reply)]), reply);

  const tool = asker.cue("tool");
  const asked = await laptop.attempt(["agent", "ask", "box/claude", promptFor(tool)]);
  const question = await asker.expectQuestion(asked);
  const needed = async (): Promise<number> =>
    (await readFile(ssh.notes, "utf8")).match(/^box\/claude needs you$/gm)?.length ?? 0;
  await until("the notification", needed);

  // As when a network goes: nothing is closed, and nothing arrives.
  await writeFile(ssh.down, "");
  process.kill(await ssh.proxy(), "SIGSTOP");
  const stale = await listed("stale", (agent) => agent.stale);
  assert.deepEqual([stale.agent_status, stale.question], ["unknown", undefined]);
  const answer = ["agent", "answer", pane_id, "1", "--question", question.id, "--wait"];
  expectExit(await laptop.attempt(answer), EXIT.refused, /box/);
  await rm(ssh.down);
  await listed("blocked again", (agent) => agent.question?.id === question.id);

  asker.expectAnswer(await laptop.attempt(answer), tool);
  assert(existsSync(join(pane.directory, fileMadeBy(tool))));
  assert.equal(await needed(), 1);
}

export const hostCase: HardCase = {
  id: "over-ssh",
  title: "Claude Code on a host, through OpenSSH, with the link cut at a dialog",
  drivers: [claude],
  async run(stage): Promise<void> {
    const ssh = await setUpSsh(stage);
    await ssh.laptop.start();
    await work(stage, ssh).finally(() => ssh.laptop.stop());
  },
};
