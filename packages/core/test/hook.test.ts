import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { parseDropFile } from "../src/hook/drop-file.js";
import { createHookInterpreter } from "../src/hook/interpreter.js";
import { record } from "../src/hook/journal.js";
import { runsMore, runsScript } from "../src/hook/runs-script.js";

describe("telling our entries from the user's", () => {
  const name = "nagi-agent-state.sh";

  it.each([
    `bash '/home/user/.claude/hooks/${name}' idle`,
    `bash "$HOME/.claude/hooks/${name}" idle`,
    `bash "\${HOME}"/.claude/hooks/${name}`,
    `sh '/home/it'\\''s a $HOME é/${name}' session 2>/dev/null || cat >/dev/null`,
    `~/.claude/hooks/${name}`,
    `[ -f ~/${name} ] && /bin/sh ~/${name}`,
    `if [ -f ~/${name} ]; then bash ~/${name}; fi`,
    `DEBUG=1 /usr/bin/env bash -e ./${name}`,
    `bash -lc 'sh ~/${name} idle'`,
    `sh /home/user/${name} session 2>/dev/null || cat >/dev/null`,
    `test -x ~/${name} && ~/${name} 2>&1 || true`,
    `sh ~/${name} &>/dev/null || /bin/cat > /dev/null`,
    `cat | sh ~/${name}`,
    `# Don't remove.\nsh ~/${name}`,
    `sh \\\n  ~/${name}`,
  ])("claims %s", (command) => {
    expect([runsScript(command, name), runsMore(command, name)]).toEqual([true, false]);
  });

  it.each([
    `sh /home/user/${name} session 2>/dev/null || cat >/dev/null; notify-send started`,
    `tee -a ~/events.log | sh ~/${name}`,
    `bash -c 'sh ~/${name} && ~/bin/mine'`,
    `sh ~/${name}\nsh ~/mine.sh`,
    `sh ~/${name} # Nagi's\nsh ~/mine.sh`,
    `sh /home/user/${name} session 2>/dev/null || cat >/dev/null; cat ~/notes.md`,
    `sh ~/${name} || cat >>~/missed.log`,
    `sh ~/${name} < <(~/bin/filter)`,
  ])("sees the user's part in %s", (command) => {
    expect([runsScript(command, name), runsMore(command, name)]).toEqual([true, true]);
  });

  it.each([
    `bash ~/my-${name}`,
    `bash ~/${name}.bak`,
    `bash ~/${name}/other.sh`,
    `shellcheck ~/${name}`,
    `echo "sh ${name}"`,
    `date >> ~/${name}`,
    `date # sh ${name}`,
    'nagi pane report-metadata "$NAGI_PANE_ID" --source user:title',
    `sh "\${ ${name}`,
  ])("leaves %s", (command) => expect(runsScript(command, name)).toBe(false));
});

describe("the journal of the socket way", () => {
  let temp: string;
  beforeEach(() => {
    temp = mkdtempSync(join(tmpdir(), "nagi-"));
    vi.stubEnv("TMPDIR", temp);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(temp, { recursive: true });
  });
  const event = (effect, prompt?) => ({ does: [effect], session: "s", prompt });
  const now = 1_800_000_000_000_000;

  it("ends on the true state, in whatever order hooks reach it", () => {
    const effects = ["work", "finish", "abort", "ask", "answer", "enter", "leave"];
    const runs = fc
      .array(fc.constantFrom(...effects), { minLength: 1, maxLength: 8 })
      .chain((run) =>
        fc.tuple(fc.constant(run), fc.shuffledSubarray([...run.keys()], { minLength: run.length })),
      );
    let count = 0;
    fc.assert(
      fc.property(runs, ([run, arrival]) => {
        const believed = (order) => {
          const pane = `pane${count++}`;
          const sent = order.map((index) => record(pane, event(run[index]), now + index * 11_000));
          return sent.reduce((best, next) => (next.seq > best.seq ? next : best)).outcome.state;
        };
        expect(believed(arrival)).toBe(believed([...run.keys()]));
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it("stays small and private, and keeps its count when folded", () => {
    record("pane", { ...event("enter"), cwd: "/secret" }, now);
    for (let step = 1; step <= 450; step++) record("pane", event("work"), now + step);
    expect(record("pane", event("finish"), now + 500).outcome.state).toBe("working");
    const [folder] = readdirSync(temp);
    const path = join(temp, folder, "pane");
    expect(readFileSync(path, "utf8").split("\n").length).toBeLessThan(100);
    expect(readFileSync(path, "utf8")).not.toContain("secret");
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  it("keeps counting up when the clock is set back", () => {
    const before = record("pane", event("work"), now);
    const after = record("pane", event("finish"), now - 3_600_000_000);
    expect(after.outcome.state).toBe("idle");
    expect(after.seq).toBeGreaterThan(before.seq + 1n);
  });
});

describe("drop files", () => {
  const file = (processes, payload = "{}") =>
    `nagi1 acme\nA=1=2\nB=\0${processes}\0${payload}\0end\0`;

  it("give the variables, the payload and the hook's parents from /proc", () => {
    const processes =
      "30\n30 (sh) S 20 20 10 0\n20 (a) b) (c) R 10 20 10 0\n10 (bash) S 1 10 10 0\n";
    expect(parseDropFile(file(processes))).toEqual({
      complete: true,
      events: [
        {
          agent: "acme",
          env: { A: "1=2", B: "" },
          payload: "{}",
          ancestors: [
            { pid: 30, pgid: 20, name: "sh" },
            { pid: 20, pgid: 20, name: "a) b) (c" },
            { pid: 10, pgid: 10, name: "bash" },
          ],
        },
      ],
    });
  });

  it("give the parents from a whole ps table", () => {
    const table =
      "30\n    1     0     1 launchd   \n   30    20    20 sh\n   25     1    25 other\n   20     1    20 an agent  \n";
    expect(parseDropFile(file(table)).events[0].ancestors.map(({ name }) => name)).toEqual([
      "sh",
      "an agent",
      "launchd",
    ]);
  });

  it("hold several events when a pid comes round again, and the last may be unfinished", () => {
    const { events, complete } = parseDropFile(`${file("", "1")}${file("", "2")}nagi1 acme\0\0{`);
    expect([events.map(({ payload }) => payload), complete]).toEqual([["1", "2"], false]);
  });

  it("give well-formed reports or none, whatever they hold", () => {
    const events = { sessionId: ["id"], rules: [{ on: ["Go"], does: ["identify", "work"] }] };
    const interpreter = createHookInterpreter(() => [{ id: "acme", events }]);
    const payload = fc.oneof(
      fc.json(),
      fc.jsonValue().map((id) => JSON.stringify({ hook_event_name: "Go", id })),
    );
    const noise = fc.constantFrom("\0", "end", "nagi1 acme", "\n", "7\n7 (x) S 7 7 7 ", "=");
    const text = fc.array(
      fc.oneof(
        noise,
        fc.string(),
        payload.map((json) => file("7\n7 (x) S 7 7 7 ", json)),
      ),
    );
    let reported = 0;
    fc.assert(
      fc.property(text, (parts) => {
        for (const dropped of parseDropFile(parts.join("")).events) {
          for (const { params } of interpreter.interpret("w1:p1", dropped).reports) {
            reported++;
            expect(["string", "undefined"]).toContain(typeof params.agent_session_id);
            expect(params.ancestors?.length ?? 0).toBeLessThanOrEqual(32);
          }
        }
      }),
      { seed: 1, numRuns: 300 },
    );
    expect(reported).toBeGreaterThan(0);
  });
});
