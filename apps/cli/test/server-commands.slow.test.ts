import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CLI, ENGINES, sandbox } from "./harness.js";

const pidOf = (box) =>
  box.client.request("server.info", {}).then(
    ({ server }) => server.pid,
    () => undefined,
  );

describe("nagi server", () => {
  it.each(["SIGINT", "SIGTERM", "SIGHUP"])(
    "saves the session and exits 0 on %s",
    async (signal) => {
      const box = sandbox();
      const { child, finished } = box.spawn([process.execPath, CLI, "server"]);
      await expect.poll(() => pidOf(box)).toBe(child.pid);
      const pane = await box.openPane();
      child.kill(signal);
      expect(await finished).toMatchObject({ code: 0 });
      expect(readFileSync(box.paths.sessionFile, "utf8")).toContain(pane);
    },
  );

  it("names an unexpected error, and keeps its panes", async () => {
    const box = sandbox();
    const fault = `data:text/javascript,process.on("SIGUSR2", () => { throw Error("planted") })`;
    const { child, finished } = box.spawn([process.execPath, "--import", fault, CLI, "server"]);
    await expect.poll(() => pidOf(box)).toBe(child.pid);
    const pane = await box.openPane();
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    child.kill("SIGUSR2");
    await expect.poll(() => stderr).toContain("planted");
    expect((await box.result(`pane get ${pane}`)).pane.pane_id).toBe(pane);
    child.kill("SIGTERM");
    expect(await finished).toMatchObject({ code: 0 });
  });

  it("leaves a running server alone", async () => {
    const box = sandbox();
    const pid = await box.start();
    const second = await box.run("server");
    expect(second).toMatchObject({ code: 1, stderr: expect.stringMatching(/already/) });
    expect(await pidOf(box)).toBe(pid);
  });
});

describe("in the background", () => {
  it("starts, reports and stops, and repeating either is harmless", async () => {
    const box = sandbox();
    const pid = await box.start();
    expect(statSync(box.paths.socketPath).mode & 0o777).toBe(0o600);
    expect((await box.run("server start")).stdout).toContain(`already running (pid ${pid},`);
    expect((await box.result("server status")).server).toMatchObject({ pid, engine: "embedded" });
    expect(await box.run("server stop")).toMatchObject({
      code: 0,
      stdout: "Stopped the Nagi server.\n",
    });
    expect(await box.run("server status")).toMatchObject({ code: 1, stdout: "" });
    expect((await box.run("server stop")).code).toBe(0);
  });

  it("gives commands that race to start it one server between them", async () => {
    const box = sandbox();
    const results = await Promise.all([1, 2, 3].map(() => box.result("workspace create")));
    expect(results.map(({ workspace }) => workspace.workspace_id).sort()).toEqual([
      "w1",
      "w2",
      "w3",
    ]);
  });

  it("starts over the socket that a killed server left", async () => {
    const box = sandbox();
    const pid = await box.start();
    process.kill(pid, "SIGKILL");
    expect(await box.start()).not.toBe(pid);
  });

  it("keeps named sessions apart, wherever --session stands", async () => {
    const box = sandbox();
    await box.result("--session work workspace create --label job");
    const lists = await Promise.all([
      box.result("workspace list --session work"),
      box.result("workspace list", { env: { NAGI_SESSION: "work" } }),
    ]);
    for (const { workspaces } of lists) expect(workspaces).toMatchObject([{ label: "job" }]);
    expect(await pidOf(box)).toBeUndefined();
  });

  it("takes a relative NAGI_SOCKET_PATH from the caller's directory", async () => {
    const box = sandbox();
    mkdirSync(join(box.home, "run"));
    const options = { env: { NAGI_SOCKET_PATH: "n.sock" }, cwd: join(box.home, "run") };
    await box.result("workspace create", options);
    expect(statSync(join(box.home, "run/n.sock")).isSocket()).toBe(true);
  });
});

describe.each(ENGINES)("restart on the %s engine", (engine) => {
  it("works from inside a pane, and brings that pane back", async () => {
    const box = sandbox({ engine });
    const before = await box.start();
    const pane = await box.openPane();
    await box.type(pane, "kept=yes; nagi server restart");
    await expect.poll(async () => ((await pidOf(box)) ?? before) !== before).toBe(true);
    await box.type(pane, 'echo "shell:$kept."');
    await expect.poll(() => box.text(pane)).toContain(engine === "tmux" ? "shell:yes." : "shell:.");
  });
});

describe("a fault at start-up", () => {
  it("names the line of a bad config.toml, and a restart keeps the old server", async () => {
    const box = sandbox();
    const pid = await box.start();
    box.write(".config/nagi/config.toml", "[server]\n\nengine = \n");
    const commands = [
      "server restart",
      "server reload-config",
      "--session b server start",
      "--session c server",
    ];
    for (const { code, stderr } of await Promise.all(commands.map((line) => box.run(line)))) {
      expect(code).toBe(1);
      expect(stderr).toMatch(/config\.toml.*\b3\b/);
      expect(stderr).not.toMatch(/^\s+at /m);
    }
    expect(await pidOf(box)).toBe(pid);
  });

  it("names a newer saved session and leaves it untouched", async () => {
    const box = sandbox();
    const file = box.write(".config/nagi/session.json", '{"version":999}');
    expect((await box.run("server start")).stderr).toContain(file);
    await box.run("server stop");
    expect(readFileSync(file, "utf8")).toBe('{"version":999}');
  });

  it("warns of a damaged saved session on stderr, also when started on demand", async () => {
    const box = sandbox();
    box.write(".config/nagi/session.json", '{"vers');
    const { stdout, stderr } = await box.run("workspace create");
    expect(JSON.parse(stdout).result.type).toBe("workspace_created");
    expect(stderr).toMatch(/^Warning: .*session\.json/);
  });

  it("is started for a split of a saved pane that is given by name", async () => {
    const box = sandbox();
    await box.result("agent start job -- sh");
    await box.run("server stop");
    expect((await box.result("pane split job")).pane.pane_id).toBe("w1:p2");
  });

  it("explains a socket path that is too long", async () => {
    const box = sandbox();
    const env = { XDG_CONFIG_HOME: join(box.home, "x".repeat(100)) };
    const { code, stderr } = await box.run("server start", { env });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^The socket path .* is too long.*NAGI_SOCKET_PATH.*\n$/);
  });
});
