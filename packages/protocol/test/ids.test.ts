import { formatPaneId, formatTabId, formatWorkspaceId, parseId } from "@nagi/protocol";
import { expect, it } from "vitest";

it("counts in the original's digits", () => {
  const ids = [1, 10, 32, 33].map((number) => formatPaneId("w1", number));
  expect(ids).toEqual(["w1:p1", "w1:pA", "w1:p0", "w1:p11"]);
});

it("reads back every id that it writes", () => {
  for (let number = 1; number < 1200; number++) {
    const workspace = formatWorkspaceId(number);
    expect(parseId(workspace)).toEqual({ workspace: number });
    expect(parseId(formatTabId(workspace, 2))).toEqual({ workspace: number, tab: 2 });
    expect(parseId(formatPaneId("w2", number))).toEqual({ workspace: 2, pane: number });
  }
});

it.each(["", "w", "w1:p", "w1:pI", "w1:x1", "w1:p1\n", "../w1"])("does not read %j", (id) => {
  expect(parseId(id)).toBeUndefined();
});
