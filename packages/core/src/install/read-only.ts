import { IntegrationError } from "../errors.js";
import type { FileOutcome } from "../schemas/results.js";
import { writeRefusal } from "./disk.js";
import type { Draft } from "./draft.js";

/** The change that the user must make in the source of a generated file. */
function changeToSource(draft: Draft, { path, owned, after }: FileOutcome): string {
  if (after === undefined) return `Remove ${path}.`;
  if (owned) return `Add ${path}, with the text that --dry-run shows.`;
  const declaration = draft.declaration(path)?.trim();
  if (declaration === undefined) return `Change ${path} as --dry-run shows.`;
  if (declaration === "") return `Remove Nagi's entries from ${path}.`;
  return `Declare this in ${path}, in place of any earlier entry for it:\n\n${declaration}`;
}

/**
 * Refuses a draft that changes read-only files. A tool may generate them, so the refusal tells
 * what to declare there, for all of them at once.
 */
export function refuseReadOnly(draft: Draft): void {
  const refused = draft.changedFiles.flatMap((file) => {
    const refusal = writeRefusal(file.path, file.after === undefined ? "remove" : "write");
    return refusal ? [{ file, refusal }] : [];
  });
  const [first] = refused;
  if (!first) return;
  const { message, file, fix, cause } = first.refusal;
  const advice = `If a tool such as Nix generates it, change its source and run this again. If not, ${fix.replace(/^./, (letter) => letter.toLowerCase())}`;
  const changes = refused.map(({ file }) => changeToSource(draft, file));
  throw new IntegrationError(message, { file, cause, fix: [advice, ...changes].join("\n\n") });
}
