import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Figure, Settings } from "../figure.js";
import { CLI, Home } from "../home.js";
import { repositoryFile } from "../repository.js";
import { interleave, median } from "../sampling.js";

const CONVERSATIONS = 1000;
const TRANSCRIPT_BYTES = 1e6;
const PROJECTS = 100;
/** One conversation in this many is about the word. */
const RARITY = 7;
const WORD = "checkout";
/** Makes a Node program print its peak resident memory, in KiB, as its last line. */
const PRINT_PEAK = `process.on("exit", () => console.log(process.resourceUsage().maxRSS))`;

function captured(agent: string): string {
  const file = `packages/adapter-${agent}/test/fixtures/transcript.jsonl`;
  return readFileSync(repositoryFile(file), "utf8");
}

/** Saves a conversation as the server does, and a transcript as its agent does. */
function addConversation(home: Home, n: number): void {
  const id = randomUUID();
  const agent = n % 2 === 0 ? "claude" : "codex";
  const place = Math.floor(n / 2) % PROJECTS;
  const topic = `Fix the ${n % RARITY === 0 ? WORD : "search"} page`;
  const rows = captured(agent).replaceAll("mock-tool-1", topic);
  // With no title the topic is the first prompt, which takes the most reading.
  const turns =
    n % 4 === 0
      ? rows.replaceAll("Fix the cart total", topic)
      : rows.replace(/^.*"(ai|custom)Title".*\n/gm, "");
  const day = new Date(Date.UTC(2026, 0, 1 + place)).toISOString().slice(0, 10);
  const file =
    agent === "claude"
      ? `.claude/projects/-code-project-${place}/${id}.jsonl`
      : `.codex/sessions/${day.replaceAll("-", "/")}/rollout-${day}T10-00-00-${id}.jsonl`;
  // The captures are cut, and a real one begins with long instructions.
  const instructions = `${JSON.stringify({ type: "instructions", text: "x".repeat(40_000) })}\n`;
  home.write(file, instructions + turns.repeat(Math.ceil(TRANSCRIPT_BYTES / turns.length)));

  const cwd = `${home.path}/code/project-${place}`;
  const record = {
    version: 1,
    conversation: { agent, id, launch: { flags: ["--model", "big"], env: {}, cwd } },
    cwd,
    branch: "main",
    pane_id: `w${n + 1}:p1`,
    started_at_ms: Date.now(),
    active_at_ms: Date.now(),
  };
  const key = createHash("sha256").update(`${agent}\0${id}`).digest("hex").slice(0, 32);
  home.write(`.local/state/nagi/history/${key}.json`, JSON.stringify(record, undefined, 2));
}

export async function history({ count }: Settings): Promise<Figure[]> {
  const home = new Home();
  for (let n = 0; n < CONVERSATIONS; n++) addConversation(home, n);
  const peak = home.write("peak.cjs", PRINT_PEAK);
  const peaks: number[] = [];

  function ours(): number {
    const { ms, stdout } = home.node("--require", peak, CLI, "history", WORD);
    const [answer = "", kib] = stdout.trim().split("\n");
    const found = JSON.parse(answer).result.conversations;
    assert.equal(found.length, Math.ceil(CONVERSATIONS / RARITY));
    peaks.push((Number(kib) * 1024) / 1e6);
    return ms;
  }
  const times = await interleave(
    { rounds: count(20), warmUp: 2 },
    { ours, node: () => home.node("-e", "0").ms },
  );
  return [
    {
      name: "`history WORD`, 1,000 conversations, 1 GB",
      unit: "ms",
      value: median(times.ours),
      baseline: { name: "`node -e 0`", value: median(times.node) },
      goal: { kind: "at most", limit: 10 },
    },
    {
      name: "`history WORD`: peak memory",
      unit: "MB",
      value: Math.max(...peaks),
      goal: { kind: "under", limit: 150 },
    },
  ];
}
