import { copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { CLI, ENGINES, sandbox } from "./harness.js";
import { INBOX, PREFIX, skipOffer, user } from "./user.js";

/** A server that runs from a Node and a Nagi of its own, each of which can then be removed. */
async function installed(engine) {
  const box = skipOffer(sandbox({ engine }));
  const [node, dist] = [join(box.home, "node-1/node"), join(box.home, "nagi-1/dist")];
  mkdirSync(dirname(node));
  copyFileSync(process.execPath, node);
  cpSync(dirname(CLI), dist, { recursive: true });
  symlinkSync(join(CLI, "../../node_modules"), join(dist, "../node_modules"));
  const cli = join(dist, "nagi.js");
  expect((await box.spawn([node, cli, "server", "start"]).finished).code).toBe(0);
  box.program("node", `exec '${process.execPath}' "$@"`);
  await box.openPane();
  return { box, node, dist, cli };
}

it.runIf(ENGINES.includes("tmux"))(
  "the keys work after Node and Nagi have moved, or say to restart",
  async () => {
    const { box, node, dist } = await installed("tmux");
    const me = user(box);
    await me.sees("dashboard");
    for (const gone of [node, dist]) {
      rmSync(gone, { recursive: true });
      await me.press(`${PREFIX}a`, INBOX);
      await me.press("q", "d detach");
    }
    expect((await box.run("server status")).stdout).toContain("Run: nagi server restart");
    expect((await box.run("integration doctor")).stdout).toMatch(
      /! server +Nagi or Node has been replaced/,
    );
    rmSync(join(box.home, "bin/nagi"));
    await me.press(`${PREFIX}n`, "has moved since the server started");
  },
);

it("the embedded engine brings its panes back with another Node", async () => {
  const { box, node } = await installed("embedded");
  const { pid } = (await box.client.request("server.info", {})).server;
  rmSync(node);
  const keeper = async () =>
    (await box.spawn(["pgrep", "-P", `${pid}`, "nagi-terminals"]).finished).stdout;
  const first = await keeper();
  process.kill(Number(first), "SIGKILL");
  await expect.poll(async () => ["", first].includes(await keeper())).toBe(false);
  expect((await box.pane("w1:p1")).pane_id).toBe("w1:p1");
});

it("an open dashboard says that Nagi was updated, with no stack", async () => {
  const { box, dist, cli } = await installed("embedded");
  const me = user(box, ["dashboard"], { cli });
  await me.sees(INBOX);
  for (const name of readdirSync(dist)) if (name.endsWith(".mjs")) rmSync(join(dist, name));
  await me.press("s", "Nagi was updated while this was open. Start it again.");
  await me.sees("[exit 1, sane]");
});
