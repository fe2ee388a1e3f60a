import { copyFile, mkdir, open, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "./server-error.js";

/**
 * Replaces an owner-only file in one step that survives a power cut.
 * @param previous Where to keep what it held before.
 */
export async function replaceFile(
  file: string,
  text: string,
  { temporary = `${file}.new`, previous }: { temporary?: string; previous?: string },
): Promise<void> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFile(temporary, text, { mode: 0o600, flush: true });
  if (previous !== undefined) {
    await copyFile(file, previous).catch((error: unknown) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  }
  await rename(temporary, file);
  const directory = await open(dirname(file));
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}
