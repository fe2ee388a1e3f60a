import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { type Sandbox, sandbox } from "./harness.js";
import { addHost, hostBecomes, prefixOf } from "./hosts.js";
import { startStandIn } from "./stand-in.js";
import { report } from "./user.js";

const read = (box: Sandbox, file: string) =>
  existsSync(join(box.home, file)) ? readFileSync(join(box.home, file), "utf8") : "";
const NOTE = `[notifications]\ncommand = 'echo "$NAGI_NOTIFY_HOST|$NAGI_NOTIFY_TITLE|$NAGI_NOTIFY_CWD" >>~/notes'\n`;

it("lists, asks and answers a host's agent, and shows it as stale while the link is cut", async () => {
  const [here, there] = [sandbox({ config: "# mine\n" }), sandbox()];
  await Promise.all([startStandIn(there, "docs"), startStandIn(here, "far/away")]);
  const before = read(here, ".config/nagi/config.toml");
  await addHost(here, "far", prefixOf(there));

  const { agents } = await here.result("agent list --all-hosts");
  expect(agents.map(({ name, host, pane_id }) => [name, host, pane_id])).toEqual([
    ["far/away", undefined, "w1:p1"],
    ["docs", "far", "far/w1:p1"],
  ]);
  expect((await here.result("agent list")).agents).toHaveLength(1);
  expect((await here.result("agent get far/away")).agent.pane_id).toBe("w1:p1");
  expect((await here.run("completion --list target")).stdout).toContain("far/docs\n");
  expect((await here.run("completion --list host")).stdout).toBe("far\n");

  const text = "say $(touch ran); 'it' & #(so)";
  expect((await here.run(["agent", "ask", "far/docs", text])).stdout).toBe(
    `secret-answer to ${text}\n`,
  );
  const asked = await here.run("agent ask far/docs tool");
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining("answer far/w1:p1 KEY") });
  expect(await here.run("agent get far/nobody")).toMatchObject({
    stderr: expect.stringMatching(/agent_not_found.*on far: /),
  });

  await here.run("pane rename far/docs manual");
  there.write("down", "");
  process.kill(Number(read(there, "link.pid")), "SIGKILL");
  await hostBecomes(here, "far", { state: "lost", problem: expect.stringContaining("No route") });
  const cut = await here.run("agent list --all-hosts");
  const [, stale] = JSON.parse(cut.stdout).result.agents;
  expect(cut).toMatchObject({ code: 0, stderr: expect.stringContaining("Cannot reach far") });
  expect(stale).toMatchObject({ name: "docs", stale: true, agent_status: "unknown" });
  expect([stale.question, stale.summary, stale.answerable]).toEqual(Array(3).fill(undefined));
  expect((await here.run("agent answer far/docs 1")).stderr).toContain("Cannot reach far");

  rmSync(join(there.home, "down"));
  await hostBecomes(here, "far", {
    state: "connected",
    agents: [{ agent_status: "blocked", label: "manual" }],
  });
  expect((await here.run("agent answer far/docs 2 --wait")).stdout).toBe("picked 2\n");
  expect((await here.run("agent read far/docs")).stdout).toBe("picked 2\n");

  expect((await here.run("host add far -- other")).stderr).toContain("nagi host remove far");
  expect((await here.run("host remove far")).code).toBe(0);
  expect(read(here, ".config/nagi/config.toml")).toBe(`${before}\n[hosts]\n`);
  expect((await here.client.request("host.list", {})).hosts).toEqual([]);
  await expect.poll(() => existsSync(`/proc/${read(there, "link.pid").trim()}`)).toBe(false);
});

it("names a host's panes as HOST/ID in its refusals", async () => {
  const [here, there] = [sandbox(), sandbox()];
  await startStandIn(there, "docs");
  await startStandIn(there, "tests");
  await addHost(here, "far", prefixOf(there));
  const refusal = async (args: string) => (await here.run(args)).stderr;
  expect(await refusal("agent ask far/claude hi")).toContain("name one of far/w1:p1, far/w2:p1");
  await here.run("agent ask far/docs quit");
  expect(await refusal("pane run far/docs ls")).toContain("name the pane: far/w1:p1");
  expect(await refusal("agent ask far/docs hi")).toContain("no agent runs in pane far/w1:p1");
});

it("refuses a target that fits both a pane here and a host's agent", async () => {
  const [here, there] = [sandbox(), sandbox()];
  const [near] = await Promise.all([startStandIn(here, "near"), startStandIn(there, "docs")]);
  await addHost(here, "far", prefixOf(there));
  for (const target of ["far/docs", "far/claude", "far/w1:p1"]) {
    await here.client.request("pane.rename", { pane_id: near, label: target });
    await expect(here.client.request("agent.ask", { target, text: "hi" })).rejects.toMatchObject({
      code: "agent_target_ambiguous",
    });
  }
});

it("lists a host that is still linked after the last one was deleted from config.toml", async () => {
  const [here, there] = [sandbox(), sandbox()];
  expect((await here.result("host list")).hosts).toEqual([]);
  expect(existsSync(here.paths.socketPath)).toBe(false);
  await addHost(here, "far", prefixOf(there));
  here.write(".config/nagi/config.toml", "");
  const { stdout, stderr } = await here.run("host list");
  expect(JSON.parse(stdout).result.hosts).toMatchObject([{ name: "far" }]);
  expect(stderr).toContain("nagi server reload-config");
});

it("two machines that list each other each notify once, and list each agent once", async () => {
  const [one, two] = [sandbox({ config: NOTE }), sandbox({ config: NOTE })];
  await Promise.all([one.start(), two.start()]);
  await addHost(one, "two", prefixOf(two));
  await addHost(two, "one", prefixOf(one));
  const [pane, last] = [await two.openPane(), await two.openPane()];
  const events = await one.client.subscribe([{ type: "pane.notification" }]);
  onTestFinished(() => events.close());

  for (const [at, id] of [pane, last].entries()) {
    await report(two, id, "blocked");
    await expect.poll(() => read(one, "notes")).toBe("two|two/bot needs you|\n".repeat(at + 1));
    await expect.poll(() => read(two, "notes")).toBe(`|bot needs you|${two.home}\n`.repeat(at + 1));
  }
  const { value } = await events[Symbol.asyncIterator]().next();
  expect(value.data).toMatchObject({ host: "two", pane_id: `two/${pane}`, bell: true });
  for (const box of [one, two]) {
    expect((await box.result("agent list --all-hosts")).agents).toHaveLength(2);
  }
  const itself = await one.run(["host", "add", "me", "--", ...prefixOf(one)]);
  expect(itself.stderr).toContain("me leads to this Nagi itself");
});

it("says what to do about a host that cannot be used, and saves none", async () => {
  const here = sandbox();
  const ssh = (message: string, status: number) =>
    here.program("ssh", `printf '%s\\n' "$@" >~/args; echo "${message}" >&2; exit ${status}`);
  const cases = [
    ["me@box: Permission denied (publickey,password).", 255, "box wants a password"],
    ["Host key verification failed.", 255, "not known yet. Check it with: ssh box"],
    ["REMOTE HOST IDENTIFICATION HAS CHANGED!", 255, "host key of box has changed"],
    ["bash: line 1: nagi: command not found", 127, "until this works: ssh box nagi --version"],
    ["error: unknown command 'host'", 2, "too old"],
    ["\x1b]2;taken\x07Connection refused", 255, 'Cannot reach box ("Connection refused")'],
  ] as const;
  for (const [message, status, advice] of cases) {
    ssh(message, status);
    const stderr = expect.stringContaining(advice);
    expect(await here.run("host add box")).toMatchObject({ code: 1, stderr });
  }
  expect(read(here, "args")).toMatch(/BatchMode=yes.*ForwardAgent=no.*\nbox\nnagi\nhost\npipe\n$/s);
  expect((await here.run("host add box -- no-such")).stderr).toContain("no-such is not on the");
  expect((await here.run("host add box -- ./no-such")).stderr).toContain("Give its full path");
  for (const name of ["-oProxyCommand=x", "a/b", "a b", "", "__proto__", "constructor"]) {
    expect((await here.run(["host", "add", "--", name])).stderr).toContain("cannot name a host");
  }
  expect(read(here, ".config/nagi/config.toml")).not.toContain("hosts");
});

it("waits for a host's server, and never starts it", async () => {
  const [here, there] = [sandbox(), sandbox()];
  const banner = here.program("banner", `printf 'Welcome\\nno newline'; exec "$@"`);
  const { stdout } = await here.run(["host", "add", "far", "--", banner, ...prefixOf(there)]);
  expect(stdout).toContain("Added far. No Nagi server runs on far. Start it there with");
  expect(existsSync(there.paths.socketPath)).toBe(false);
  await there.start();
  await hostBecomes(here, "far", { state: "connected" });
  const split = await here.run(`pane split far/${await there.openPane()}`);
  expect(split.stderr).toContain("not found on this machine, and no host was asked");
  await there.run("server stop");
  await hostBecomes(here, "far", { state: "no_server" });
});
