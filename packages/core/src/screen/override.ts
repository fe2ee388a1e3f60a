import * as v from "valibot";
import { tomlDocument } from "../edit/document.js";
import { isIntegrationError } from "../errors.js";
import { brokenLinkFault, readText } from "../install/disk.js";
import type { ScreenRule } from "./rule.js";
import { describeIssue, fileSchema } from "./schema.js";

const MAX_FILE_KIB = 64;
const MAX_NESTING = 10;

/**
 * A user's rules, or why they cannot be used. The fault starts with the file and the position in
 * it.
 */
export type Override = { rules: ScreenRule[] } | { fault: string };

/** Reads a user's rule file; `undefined` if there is none. */
export async function readOverride(file: string): Promise<Override | undefined> {
  const unusable = (sentence: string): Override => ({
    fault: `${file}, which${sentence.slice(file.length)}`,
  });
  let data: unknown;
  try {
    const text = readText(file, MAX_FILE_KIB);
    if (text === undefined) {
      const fault = brokenLinkFault(file);
      return fault === undefined ? undefined : unusable(fault);
    }
    data = tomlDocument(file, text).data;
  } catch (error) {
    if (!isIntegrationError(error)) throw error;
    return unusable(error.message);
  }

  // Each level of matchers is a list and a table, and so are the rules; a region is one more.
  if (isDeeperThan(2 * (MAX_NESTING + 1) + 2, data)) {
    return { fault: `${file}: matchers are nested over ${MAX_NESTING} deep` };
  }
  const result = v.safeParse(fileSchema(), data, { abortEarly: true });
  if (result.success) return { rules: result.output.rules };
  return { fault: describeIssue(file, result.issues[0]) };
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner));
}
