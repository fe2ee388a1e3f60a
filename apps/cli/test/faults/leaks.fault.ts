import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENGINES } from "../harness.js";
import { Rig, sample, until } from "./rig.js";

const REPORTS = 100_000;
const PANES = 1000;
/** The history grows by a file for each conversation, up to its limit. */
const MAX_RECORDS = 1000;
/** Room for compiled code and bounded caches: 30 bytes a report, or 3 kB a pane. */
const MAX_GROWTH_BYTES = 3_000_000;
/** The keeper takes no probe, so this includes its garbage. A terminal that it kept costs 400 kB. */
const MAX_KEEPER_GROWTH_KB = 80_000;

function processTable() {
  return execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/ +/))
    .map(([pid, parent, rss, name]) => ({ pid: +pid, parent: +parent, rss: +rss, name }));
}

async function census(rig: Rig, engine) {
  const { bytes, descriptors, timers } = await rig.probe("measure");
  const files = readdirSync(rig.home, { recursive: true })
    .filter((name) => !name.startsWith("node-compile-cache"))
    .sort();
  const parents = [rig.server.child.pid];
  const table = processTable();
  const counts = {};
  let keeperKb = 0;
  if (engine === "tmux") {
    parents.push(Number(rig.tmux("display", "-p", "#{pid}")));
    for (const list of ["list-panes -a", "list-buffers", "list-clients"]) {
      counts[list] = rig.tmux(...list.split(" "), "-F", "x").length;
    }
  } else {
    const keeper = table.find(
      ({ parent, name }) => parent === parents[0] && name === "nagi-terminals",
    );
    parents.push(keeper.pid);
    keeperKb = keeper.rss;
    if (process.platform === "linux") counts.keeper = readdirSync(`/proc/${keeper.pid}/fd`).length;
  }
  const children = table.filter(({ parent }) => parents.includes(parent)).length;
  return { bytes, keeperKb, flat: { descriptors, timers, files, children, ...counts } };
}

/** Takes a census once two in a row agree and no save is under way. */
function censusAtRest(rig: Rig, engine) {
  let last: object;
  return until(async () => {
    const before = last;
    const now = await census(rig, engine);
    last = now.flat;
    expect(now.flat).toEqual(before);
    expect(now.flat.files.filter((name) => /\.new$|\.drop\/[^.]/.test(name))).toEqual([]);
    return now;
  });
}

/** What was still closing at the first census may be gone at the second, but nothing may be new. */
async function expectFlat(rig: Rig, engine, before) {
  const { files, ...counts } = before.flat;
  const after = await until(async () => {
    const now = await census(rig, engine);
    const records = now.flat.files.filter((name) => /\/history\/\w+\.json$/.test(name));
    expect(records.length).toBeLessThanOrEqual(MAX_RECORDS);
    const known = new Set([...files, ...records]);
    expect(now.flat.files.filter((name) => !known.has(name))).toEqual([]);
    for (const [name, count] of Object.entries(counts)) {
      expect(now.flat[name], name).toBeLessThanOrEqual(count);
    }
    expect(now.bytes - before.bytes).toBeLessThan(MAX_GROWTH_BYTES);
    expect(now.keeperKb - before.keeperKb).toBeLessThan(MAX_KEEPER_GROWTH_KB);
    return now;
  });
  expect(rig.server.output.stderr).not.toMatch(/Error while|Cannot|Warning/);
  const grown = Math.round((after.bytes - before.bytes) / 1000);
  return `${engine}: heap and buffers grew by ${grown} kB, the keeper by ${after.keeperKb - before.keeperKb} kB`;
}

describe.each(ENGINES)("on the %s engine", (engine) => {
  test(`${REPORTS} reports leave memory, descriptors and files flat`, async ({ annotate }) => {
    const rig = new Rig({ engine });
    await rig.boot();
    const kimi = await rig.agent("k", { agent: "kimi" });
    const claude = await rig.agent("c");
    const shell = await rig.openPane();
    const states = sample(fc.constantFrom("idle", "working", "blocked"), 997);
    let count = 0;

    /** Every name is new, so that whatever is kept by name would grow. */
    const report = (client) => {
      const seq = ++count;
      const state = states[seq % states.length];
      const custom = { pane_id: shell, source: `mine:${seq}`, agent: `agent ${seq}`, seq };
      const [method, params] = [
        ["pane.report_agent", { ...custom, state, message: `step ${seq}` }],
        ["pane.report_agent", { ...custom, pane_id: claude, agent: "codex", state }],
        ["pane.report_agent", { ...custom, pane_id: `w9:p${seq}`, state }],
        ["pane.report_metadata", { ...custom, seq: undefined, title: `t${seq}`, ttl_ms: 50 }],
        ["pane.release_agent", custom],
      ][seq % 5];
      return client.request(method, params, { timeoutMs: 60_000 }).catch((error) => {
        expect(error.code).toBe("pane_not_found");
      });
    };
    /** A thousand reports by every way in, with a subscriber listening. */
    const thousand = async () => {
      const subscriber = await rig.client.subscribe([{ type: "pane.agent_status_changed" }]);
      const connection = rig.client.connect();
      const answers = [];
      for (let n = 0; n < 900; n++) answers.push(report(connection));
      for (let n = 0; n < 45; n++) answers.push(report(rig.client));
      for (let n = 0; n < 5; n++) answers.push(rig.report(claude, `c${++count}`));
      // First, since writing files would keep these requests from being sent in time.
      await Promise.all(answers);
      for (let n = 0; n < 50; n++) {
        const hook_event_name = ["UserPromptSubmit", "PermissionRequest", "Stop"][n % 3];
        const payload = { hook_event_name, session_id: "k", tool_call_id: `call ${++count}` };
        rig.drop(`${kimi}.${count}`, "kimi", payload);
      }
      connection.close();
      subscriber.close();
    };

    while (count < REPORTS / 10) await thousand();
    const before = await censusAtRest(rig, engine);
    for (count = 0; count < REPORTS; ) await thousand();
    await annotate(await expectFlat(rig, engine, before));
    expect((await rig.pane(kimi)).agent_status).toBe("blocked");
  });

  test(`${PANES} panes opened and closed leave them flat`, async ({ annotate }) => {
    const rig = new Rig({ engine });
    await rig.boot();
    const lasting = await rig.openPane();
    rig.program("claude", 'echo up; read -r line; exit "$line"');
    const kinds = fc.record({
      split: fc.boolean(),
      program: fc.boolean(),
      ending: fc.constantFrom("close", "workspace", "exit", "exit 1"),
    });

    async function live({ split, program, ending }) {
      const params = { cwd: rig.home, argv: program ? ["claude"] : undefined };
      const { root_pane: root } = await rig.call("workspace.create", params);
      const { pane_id, workspace_id } = root;
      const ids = [pane_id];
      if (split) {
        const beside = { target_pane_id: pane_id, direction: "down" };
        ids.push((await rig.call("pane.split", beside)).pane.pane_id);
      }
      const match_event = { event: "pane_agent_status_changed", pane_id, agent_status: "blocked" };
      const waiter = rig.client.request("events.wait", { match_event }).catch(({ code }) => code);
      await rig.report(pane_id, `session of ${pane_id}`);
      await rig.call("pane.report_metadata", { pane_id, source: "m", title: "t", ttl_ms: 1e6 });
      rig.drop(`${pane_id}.1`, "kimi", { hook_event_name: "SubagentStart", session_id: "k" });

      if (ending === "workspace") await rig.call("workspace.close", { workspace_id });
      for (const id of ending === "workspace" ? [] : ids) {
        if (ending === "close") await rig.call("pane.close", { pane_id: id });
        else await rig.type(id, program && id === pane_id ? `0\n${ending}` : ending);
      }
      expect(await waiter).toBe("pane_not_found");
    }
    async function churn(panes) {
      const lives = sample(kinds, panes);
      let opened = 0;
      const worker = async () => {
        while (opened < panes) {
          const life = lives.pop();
          opened += life.split ? 2 : 1;
          await live(life);
        }
      };
      await Promise.all(Array.from({ length: 8 }, worker));
      await until(async () => expect(Object.keys(await rig.sessions())).toEqual([lasting]));
    }

    await churn(PANES / 10);
    const before = await censusAtRest(rig, engine);
    await churn(PANES);
    await annotate(await expectFlat(rig, engine, before));
    await until(() =>
      expect(rig.processes()).toEqual(rig.processes(".local/state/nagi/engine/tmux")),
    );
  });
});
