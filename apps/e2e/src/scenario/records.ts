import { execFile } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import type { ConversationRecords } from "../driver.js";
import type { Sandbox } from "../sandbox.js";

const run = promisify(execFile);

// Runs on the agents' Node, since `node:sqlite` is not in Node 20.
const SELECT_IDS = `
const [file, query, text] = process.argv.slice(1);
const database = new (require("node:sqlite").DatabaseSync)(file, { readOnly: true, timeout: 5000 });
console.log(JSON.stringify(database.prepare(query).all("%" + text + "%").map((row) => row.id)));`;

/** The ids of the conversations that hold `text`, by the agent's own files. */
export async function conversationsWith(
  text: string,
  records: ConversationRecords,
  { home, agentNode }: Sandbox,
): Promise<string[]> {
  const directory = join(home, records.directory);
  if ("database" in records) {
    const args = [join(directory, records.database), records.query, text];
    const { stdout } = await run(agentNode, ["-e", SELECT_IDS, ...args]);
    return [...new Set<string>(JSON.parse(stdout))];
  }

  const ids = new Set<string>();
  const entries = await readdir(directory, { recursive: true, withFileTypes: true }).catch(
    () => [],
  );
  for (const entry of entries.filter((candidate) => candidate.isFile())) {
    const path = join(entry.parentPath, entry.name);
    const named = records.transcripts.exec(relative(directory, path));
    const content = named ? await readFile(path, "utf8") : "";
    const id = (records.id?.exec(content) ?? named)?.[1];
    if (id && content.includes(text)) ids.add(id);
  }
  return [...ids];
}
