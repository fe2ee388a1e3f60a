import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Engine, Figure, Settings } from "../figure.js";
import { CLI } from "../home.js";
import { interleave, median, now, PATIENCE_MS, percentile, timed } from "../sampling.js";
import { Server, sessionIn } from "../server.js";
import { SPINNER_MS, SPINNERS, WORKING_SCREEN } from "../spinner.js";
import { SCREENS, type StandIn } from "../stand-in.js";

/** Turns last from 0.3 to 3 s, so that their ends meet every phase of the server's timers. */
const turnMs = (round: number): number => 300 + ((round * 1031) % 2700);
const PANES = 4;
const TITLE_AT_REST = "\x1b]0;✳ Claude Code\x07";

/** Rows of a Claude Code transcript. */
const promptRow = (content: string): string =>
  `${JSON.stringify({ type: "user", origin: { kind: "human" }, message: { content } })}\n`;
const answerRow = (content: string): string =>
  `${JSON.stringify({ type: "assistant", message: { content, stop_reason: "end_turn" } })}\n`;

function newTranscript({ home }: Server, { paneId }: StandIn): string {
  return home.write(`.claude/projects/p/${sessionIn(paneId)}.jsonl`, "");
}

export async function ask(engine: Engine, { count }: Settings): Promise<Figure[]> {
  const server = new Server(engine);
  const samples: number[] = [];
  let asked = 0;

  async function playTurns(agent: StandIn): Promise<void> {
    const transcript = newTranscript(server, agent);
    while (asked < count(100)) {
      const round = ++asked;
      const args = [CLI, "agent", "ask", agent.paneId, `prompt ${round}`];
      const options = { env: server.home.env, timeout: PATIENCE_MS };
      const command = promisify(execFile)(process.execPath, args, options);
      appendFileSync(transcript, promptRow(await agent.prompt()));
      await agent.draw(WORKING_SCREEN, SPINNER_MS, SPINNERS["status line"]);
      await sleep(turnMs(round));
      const end = now();
      appendFileSync(transcript, answerRow(`answer ${round}`));
      await agent.draw(TITLE_AT_REST + SCREENS.idle);
      assert.equal((await command).stdout, `answer ${round}\n`);
      samples.push(now() - end);
    }
  }
  await Promise.all((await server.startAgents("claude", PANES)).map(playTurns));

  return [
    {
      name: "A turn's end to the exit of `agent ask`, p95",
      unit: "ms",
      value: percentile(samples, 95),
      goal: { kind: "under", limit: 600 },
    },
  ];
}

export async function lastAnswer({ count }: Settings): Promise<Figure[]> {
  const server = new Server("embedded");
  const megabyte = (promptRow("earlier") + answerRow("word ".repeat(2000))).repeat(100);

  async function readerOf(megabytes: number): Promise<() => Promise<number>> {
    const agent = await server.startAgent("claude");
    const transcript = newTranscript(server, agent);
    for (let written = 0; written < megabytes; written++) appendFileSync(transcript, megabyte);
    appendFileSync(transcript, promptRow("last") + answerRow("the last answer"));
    return () =>
      timed(async () => {
        const { turns } = await server.client.request("agent.read", { target: agent.paneId });
        assert.equal(turns.at(-1)?.answer, "the last answer");
      });
  }
  const contenders = { small: await readerOf(1), large: await readerOf(200) };
  const { small, large } = await interleave({ rounds: count(200) }, contenders);

  return [
    {
      name: "The last answer of a 200 MB transcript",
      unit: "ms",
      value: median(large),
      baseline: { name: "1 MB", value: median(small) },
      goal: { kind: "at most", limit: 1.5 },
    },
  ];
}
