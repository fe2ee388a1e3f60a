import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { IntegrationAdapter, SessionReference, Turn } from "@nagi/core";
import { describe, expect, it } from "vitest";
import { scratchHome } from "./scratch-home.js";

export interface TranscriptExpectations {
  /** A transcript that the real agent wrote. */
  sample: string | URL;
  /** Where the agent keeps that of the conversation `abc-123`, from the home directory. */
  file: string;
  /** The sample's turns, oldest first. */
  turns: readonly Turn[];
  /** Its title. Default: its first prompt. */
  topic?: string;
  /** The text of other files that hold the title, by their path from the home directory. */
  titleFiles?: Readonly<Record<string, string>>;
}

/** Tests that an adapter finds and reads a transcript, also while that is being written. */
export function describeTranscript(
  adapter: IntegrationAdapter,
  { sample, file, turns, topic = turns[0]?.prompt, titleFiles }: TranscriptExpectations,
): void {
  const whole = readFileSync(sample, "utf8");

  function record(home: string, files: Readonly<Record<string, string>>): SessionReference {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), text);
    }
    return { id: "abc-123", path: join(home, file) };
  }

  /** It leaves out the ids, once it has checked that no two are alike. */
  function reader(): (text: string, count?: number) => Promise<Turn[] | undefined> {
    const { home } = scratchHome();
    return async (text, count = turns.length + 1) => {
      const conversation = record(home, { [file]: text });
      const found = await adapter.readTurns?.({ home, conversation, count });
      expect(new Set(found?.map(({ id }) => id)).size).toBe(found?.length);
      return found?.map(({ id: _id, ...turn }) => turn);
    };
  }

  describe("the transcript", () => {
    it("gives every turn, or the last ones", async () => {
      const read = reader();
      expect(await read(whole)).toEqual(turns);
      expect(await read(whole, 1)).toEqual(turns.slice(-1));
    });

    it("gives the turns that are over, wherever its writing has got to", async () => {
      const read = reader();
      for (const { index } of whole.matchAll(/\n/g)) {
        const soFar = (await read(whole.slice(0, index + 20))) ?? [];
        expect(soFar.slice(0, -1)).toEqual(turns.slice(0, Math.max(0, soFar.length - 1)));
        expect(soFar.at(-1)?.prompt).toBe(turns[soFar.length - 1]?.prompt);
      }
    });

    it("gives the topic, and none for a conversation that it cannot find", async () => {
      const { home } = scratchHome();
      const known = record(home, { [file]: whole, ...titleFiles });
      const conversations = [{ id: "other", path: join(home, "other") }, known];
      expect(await adapter.readTopics?.({ home, conversations })).toEqual(["", topic]);
    });

    it("gives the first prompt as the topic of a conversation that has no title", async () => {
      const { home } = scratchHome();
      const first = turns[0]?.prompt;
      const untitled = topic === first ? whole : whole.replaceAll(JSON.stringify(topic), '""');
      const conversations = [record(home, { [file]: untitled })];
      expect(await adapter.readTopics?.({ home, conversations })).toEqual([first]);
    });

    it("gives nothing from rows of another form", async () => {
      const rows = [
        "null",
        "[]",
        '"text"',
        '{"type":{"a":1},"message":5,"payload":[],"data":null}',
      ];
      expect(await reader()(`${rows.join("\n")}\n`)).toEqual([]);
    });
  });
}
