import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Rig, sample, until } from "./rig.js";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PermissionRequest", "SubagentStart", "Stop"];

vi.setConfig({ testTimeout: 300_000 });

test("mangled drop files are all cleared, and change no other pane", async () => {
  const rig = new Rig({});
  await rig.boot();
  const bystander = await rig.agent("kept");
  const target = await rig.openPane();

  const junk = fc.oneof(fc.string({ unit: "binary" }), fc.jsonValue({ maxDepth: 2 }));
  const or = (...values) => fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...values) }, junk);
  const event = fc.tuple(
    or("nagi1 kimi", "nagi1 claude", "nagi1 codex\n__proto__=x\n=\nno value"),
    or("", "1\n1 (a) S 1 1 ", `${"9".repeat(400)}\n${"9".repeat(400)} 1 1 sh`),
    fc
      .record({
        hook_event_name: or(...EVENTS, "constructor"),
        session_id: or("s", "-rf", "x".repeat(9000)),
        cwd: or("/", "/\0"),
        tool_call_id: or("__proto__"),
      })
      .map((payload) => JSON.stringify(payload)),
  );
  const file = fc.tuple(fc.array(event, { maxLength: 3 }), fc.nat(1500), fc.uint8Array());
  for (const [pid, [events, at, noise]] of sample(file, 400).entries()) {
    const bytes = Buffer.from(events.map((fields) => `${fields.join("\0")}\0end\0`).join(""));
    const parts = at < bytes.length ? [bytes.subarray(0, at), noise, bytes.subarray(at)] : [bytes];
    // A file with no end would be waited for, as a hook that is still writing.
    writeFileSync(
      join(rig.dropDir, `${target}.${pid}`),
      Buffer.concat([...parts, Buffer.from("\0end\0")]),
    );
  }
  const precious = rig.write("precious/file", "mine");
  symlinkSync(join(rig.home, "precious"), join(rig.dropDir, `${target}.5001`));
  mkdirSync(join(rig.dropDir, `${target}.5002`));
  execFileSync("mkfifo", [join(rig.dropDir, `${target}.5003`)]);

  await until(() => expect(readdirSync(rig.dropDir).filter((name) => name[0] !== ".")).toEqual([]));
  expect(rig.server.output.stderr).not.toMatch(/Error while|Cannot/);
  expect(readFileSync(precious, "utf8")).toBe("mine");
  const sessions = await rig.sessions();
  expect(sessions).toEqual({ [bystander]: "kept", [target]: expect.any(String) });
  // Whatever was accepted can also be read back.
  await rig.stop();
  await rig.boot();
  expect(await rig.sessions()).toEqual(sessions);
});

test("a screen rule that would never finish is set aside, and the server carries on", async () => {
  const rig = new Rig({});
  const rule = `[[rules]]\nid = "slow"\nstate = "blocked"\nline = '^(a+)+$'\n`;
  const file = rig.write(".config/nagi/agent-detection/claude.toml", rule);
  await rig.boot();
  const paneId = await rig.agent("s");
  await rig.type(paneId, `echo ${"a".repeat(70)}!`);
  await until(async () => {
    const { warnings } = (await rig.call("server.info")).server;
    expect(warnings).toEqual([expect.stringContaining(`Skipped ${file}`)]);
  });
  expect(await rig.pane(paneId)).toMatchObject({ agent: "claude", agent_session: { value: "s" } });
});
