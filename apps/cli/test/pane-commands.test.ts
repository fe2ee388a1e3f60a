import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { methods } from "@nagi/protocol";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { ENGINES, Sandbox } from "./harness.js";

const SILENT = { code: 0, stdout: "", stderr: "" };

describe.each(ENGINES)("on the %s engine", (engine) => {
  let box: Sandbox;
  beforeAll(async () => {
    box = new Sandbox({ engine });
    await box.start();
  });
  afterAll(() => box.dispose());

  /** Runs a command, and checks what it prints against its method's schema. */
  async function checked(method, args) {
    const result = await box.result(args);
    expect(methods[method].result["~standard"].validate(result).issues).toBeUndefined();
    return result;
  }

  it("prints a workspace's notice as plain text", async () => {
    const notice = "$(echo hi) #{pid} \x1b[2Jhello";
    const { root_pane } = await box.client.request("workspace.create", { notice });
    await expect.poll(() => box.text(root_pane.pane_id)).toMatch(/\$\(echo hi\) #\{pid\} .*hello/);
  });

  it("creates, lists, renames, focuses and closes a workspace", async () => {
    const folder = dirname(box.write("it's a $HOME é/file", ""));
    const { workspace, root_pane } = await checked("workspace.create", [
      ..."workspace create --label api --env A=b=c --env NAGI_PANE_ID=x --no-focus --cwd".split(
        " ",
      ),
      "it's a $HOME é",
    ]);
    const id = workspace.workspace_id;
    expect(root_pane).toMatchObject({ pane_id: `${id}:p1`, cwd: folder });
    await box.type(root_pane.pane_id, 'echo "$A $NAGI_ENV $NAGI_PANE_ID $NAGI_TAB_ID"');
    await expect.poll(() => box.text(root_pane.pane_id)).toContain(`b=c 1 ${id}:p1 ${id}:t1`);

    await checked("workspace.rename", `workspace rename ${id} new name`);
    await checked("workspace.focus", `workspace focus ${id}`);
    expect((await checked("workspace.list", "workspace list")).workspaces).toContainEqual(
      expect.objectContaining({ workspace_id: id, label: "new name", focused: true }),
    );
    expect(await box.run(`workspace close ${id}`)).toEqual(SILENT);
    await expect(box.pane(root_pane.pane_id)).rejects.toMatchObject({ code: "pane_not_found" });
  });

  it("splits, renames, focuses, lists and closes panes", async () => {
    const first = await box.openPane();
    const { pane } = await checked(
      "pane.split",
      `pane split ${first} --direction down --ratio 0.3`,
    );
    await checked("pane.rename", `pane rename ${pane.pane_id} test run`);
    await checked("pane.focus", `pane focus ${pane.pane_id}`);
    const { panes } = await checked("pane.list", `pane list --workspace ${pane.workspace_id}`);
    expect(panes).toMatchObject([
      { pane_id: first, focused: false },
      { pane_id: pane.pane_id, focused: true, label: "test run" },
    ]);
    expect(await box.run(`pane close ${first}`)).toEqual(SILENT);
    expect((await checked("pane.get", `pane get ${pane.pane_id}`)).pane.label).toBe("test run");
    await expect(box.pane(first)).rejects.toMatchObject({ code: "pane_not_found" });
  });

  it("splits the pane that it runs in when none is named", async () => {
    const own = await box.openPane();
    await box.client.request("workspace.create", { focus: true });
    await box.type(own, "nagi pane split");
    await expect.poll(() => box.pane(own.replace(/1$/, "2"))).toBeDefined();
  });

  it("types words that look like options, text and keys, and reads the result", async () => {
    const pane = await box.openPane();
    const words = "printf '<%s>' --help --session x --version";
    expect(await box.run(`pane run ${pane} ${words}`)).toEqual(SILENT);
    await expect.poll(() => box.text(pane)).toContain("<--help><--session><x><--version>");

    const red = String.raw`printf '\n\033[31m%s\033[m\n' 凪`;
    expect(await box.run(["pane", "send-text", pane, "--", red])).toEqual(SILENT);
    expect(await box.run(`pane send-keys ${pane} space enter`)).toEqual(SILENT);
    await expect.poll(() => box.text(pane)).toMatch(/^凪$/m);

    const [recent, visible, ansi] = await Promise.all(
      ["--source recent --lines 50", "--source visible", "--source recent-unwrapped --ansi"].map(
        async (options) => (await box.run(`pane read ${pane} ${options}`)).stdout,
      ),
    );
    expect(recent).toMatch(/^凪$/m);
    expect(visible).toMatch(/^凪$/m);
    expect(ansi).toContain("\u001b[31m凪");
  });

  it("starts an agent from an argument list, in the caller's directory", async () => {
    box.program("bot", `printf '<%s>' "$PWD" "$@"; read _`);
    const argv = ["bot", "--json", "a b;$(c)"];
    const { agent } = await checked("agent.start", ["agent", "start", "rev", "--", ...argv]);
    await expect.poll(() => box.text(agent.pane_id)).toContain(`<${box.home}><--json><a b;$(c)>`);
    expect((await checked("agent.get", "agent get rev")).agent.pane_id).toBe(agent.pane_id);
    expect((await checked("agent.list", "agent list")).agents).toMatchObject([{ name: "rev" }]);
    await checked("agent.explain", "agent explain rev");
    expect((await box.run("agent start rev -- bot")).stderr).toContain('"agent_name_taken"');
  });

  it("refuses to run text at a dialog or by the name of an agent that left, unless forced", async () => {
    const screen = new URL("fixtures/blocked-permission.txt", import.meta.url).pathname;
    box.program("claude", `cat '${screen}'; read line; echo "got <$line>"`);
    const { agent } = await checked("agent.start", "agent start blog -- claude");
    await expect.poll(() => box.pane(agent.pane_id)).toMatchObject({ agent_status: "blocked" });
    expect((await box.run("pane run blog stop")).stderr).toContain('"agent_takes_no_text"');
    await box.run("pane run --force blog go --force");
    await expect.poll(() => box.text(agent.pane_id)).toContain("got <go --force>");

    await expect.poll(async () => (await box.pane(agent.pane_id)).agent).toBeUndefined();
    const { stderr } = await box.run("pane run blog stop");
    expect(stderr).toMatch(new RegExp(`"agent_not_running".*${agent.pane_id}`));
  });

  it("captures a screen that explain --file then classifies the same way", async () => {
    const screen = new URL("fixtures/blocked-permission.txt", import.meta.url).pathname;
    box.program("claude", String.raw`printf '\033]2;My title\007'; cat '${screen}'; read _`);
    const pane = await box.openPane();
    await box.type(pane, "clear; claude");
    await expect.poll(() => box.pane(pane)).toMatchObject({ agent_status: "blocked" });

    const command = `pane capture ${pane} bug --name ../ask`;
    expect(await box.run(command)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("that Nagi sees, blocked. If that is wrong"),
    });
    const stem = join(box.home, "bug/blocked-ask");
    expect(readdirSync(dirname(stem))).toHaveLength(4);
    expect(readFileSync(`${stem}.ansi`, "utf8")).toMatch(/cancel/i);
    expect(readFileSync(`${stem}.title`, "utf8")).toBe("My title\n");
    const live = JSON.parse(readFileSync(`${stem}.explain.json`, "utf8"));
    const saved = await box.run(`agent explain --file ${stem}.txt --agent claude`);
    expect(JSON.parse(saved.stdout)).toMatchObject({
      state: "blocked",
      matched_rule: { id: live.matched_rule.id },
    });
    expect(await box.run(command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--name"),
    });
  });

  it("captures a pane in which no agent was detected", async () => {
    const { stdout } = await box.run(`pane capture ${await box.openPane()} missed --state working`);
    expect(stdout).toMatch(/^missed\/working-pane-\d+\.txt$/m);
  });

  it("finds an agent on the caller's PATH, which the server does not have", async () => {
    const folder = dirname(box.write("venv/helper", "#!/bin/sh\necho found; read _\n", 0o755));
    const env = { PATH: `${folder}:${box.env.PATH}` };
    const { agent } = await box.result("agent start venv -- helper", { env });
    await expect.poll(() => box.text(agent.pane_id)).toContain("found");
  });

  it("takes a label or name wherever it takes a pane, unless several fit", async () => {
    const pane_id = await box.openPane();
    await box.client.request("pane.rename", { pane_id, label: "build" });
    expect(await box.run("pane run build echo $((6 * 7))")).toEqual(SILENT);
    await expect.poll(() => box.text(pane_id)).toContain("42");
    expect((await box.run("pane read build")).stdout).toContain("42");
    expect((await box.run("wait agent-status build --status unknown")).stdout).toContain(pane_id);

    const { pane } = await box.result("pane split build --cwd=~");
    expect(pane).toMatchObject({ pane_id: pane_id.replace(/1$/, "2"), cwd: box.home });
    await box.client.request("pane.rename", { pane_id: pane.pane_id, label: "build" });
    expect((await box.run("pane close build")).stderr).toContain("agent_target_ambiguous");
    expect((await box.run("pane close nobody")).stderr).toContain("pane_not_found");
  });

  it("refuses the blank pane or source that an unset variable leaves", async () => {
    const clear = (pane, source) =>
      box.run(["pane", "clear-agent-authority", pane, "--source", source]);
    expect(await clear("", "a")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("$NAGI_PANE_ID"),
    });
    expect((await clear(await box.openPane(), "")).stderr).toContain("source: must not be blank");
  });

  it("prints a refusal as the response line, and only its error for pane read", async () => {
    const error = { code: "pane_not_found", message: "pane w9Z:p9 not found" };
    const failure = (line) => ({ code: 1, stdout: "", stderr: `${JSON.stringify(line)}\n` });
    expect(await box.run("pane get w9Z:p9")).toEqual(failure({ id: "cli:pane:get", error }));
    expect(await box.run("pane read w9Z:p9")).toEqual(failure(error));
  });
});
