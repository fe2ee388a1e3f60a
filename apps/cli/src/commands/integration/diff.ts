import type { ChangeReport } from "@nagi/core";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";

/** What a report's changes amount to, as a unified diff. Empty when nothing changes. */
export function unifiedDiff({ files }: Pick<ChangeReport, "files">): string {
  return files
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) =>
      createTwoFilesPatch(
        before === undefined ? "/dev/null" : path,
        after === undefined ? "/dev/null" : path,
        before ?? "",
        after ?? "",
        undefined,
        undefined,
        { context: 3, headerOptions: FILE_HEADERS_ONLY },
      ),
    )
    .join("");
}
