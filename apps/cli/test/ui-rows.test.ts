import { afterEach, expect, it, vi } from "vitest";
import { questionRows } from "../src/ui/dashboard/preview-text.js";
import { RowList } from "../src/ui/dashboard/row-list.js";
import { groupOf, rowsOf } from "../src/ui/dashboard/rows.js";
import { readKeys } from "../src/ui/draw/read-keys.js";
import { Scroll } from "../src/ui/draw/scroll.js";
import { wrap } from "../src/ui/text.js";

const plain = (line) => line.map(({ text }) => text).join("");
const pane = (name, agent_status, more = {}) => ({
  pane_id: name,
  name,
  agent: "bot",
  agent_status,
  ...more,
});
const rows = (panes, left = []) => rowsOf({ panes, left, workspaces: [], hosts: [] });
const layout = ({ slots }) => slots.map((slot) => slot.heading ?? slot.row?.name ?? "gap");

afterEach(() => vi.restoreAllMocks());

it("sorts by need, then by the longest wait, and puts shells last", () => {
  const sorted = rows(
    [
      pane("shell", "unknown", { agent: undefined }),
      pane("read failure", "idle", { outcome: "failed" }),
      pane("busy", "working"),
      pane("marked", "idle", { unread: true }),
      pane("cut", "idle", { outcome: "interrupted", unread: true }),
      pane("failed", "done", { outcome: "failed" }),
      pane("late", "blocked", { status_since_ms: 2 }),
      pane("early", "blocked", { status_since_ms: 1 }),
    ],
    [
      { id: "a", name: "gone", state: "exited", cwd: "/" },
      { id: "b", name: "held", state: "held", cwd: "/", active_at_ms: 1 },
    ],
  );
  expect(sorted.map((row) => `${groupOf(row)}: ${row.name}`)).toEqual([
    ...["early", "late", "failed", "cut", "held"].map((name) => `NEEDS YOU: ${name}`),
    ...["TO READ: marked", "WORKING: busy", "IDLE: read failure", "EXITED: gone", "SHELLS: shell"],
  ]);
});

it("gives a shell's row to the last agent that left it, and never takes an agent's row", () => {
  const left = (id, pane_id) => ({
    id,
    name: id,
    agent: "bot",
    pane_id,
    state: "exited",
    cwd: "/",
  });
  const crashed = pane("p1", "unknown", { agent: undefined, outcome: "exited", unread: true });
  const all = rows(
    [crashed, pane("p2", "idle")],
    [left("new", "p1"), left("old", "p1"), left("other", "p2")],
  );
  expect(all.map(({ name, need, pane }) => [name, need, pane?.pane_id])).toEqual([
    ["new", "exited", "p1"],
    ["p2", "idle", "p2"],
    ["old", "left", undefined],
    ["other", "left", undefined],
  ]);
});

it("moves no row soon after a key, nor under a dialog, and then keeps the selection", () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const list = new RowList();
  list.update(rows(["a", "b", "c"].map((name) => pane(name, "working"))), true);
  list.select("c");
  list.hold();
  const later = rows([pane("b", "working"), pane("c", "blocked"), pane("d", "blocked")]);
  const still = ["WORKING", "gap", "b", "c", "NEEDS YOU", "d"];
  list.update(later, true);
  expect([layout(list), list.selected.need]).toEqual([still, "blocked"]);
  now.mockReturnValue(60_000);
  list.update(later, false);
  expect(layout(list)).toEqual(still);
  list.update(later, true);
  expect([layout(list), list.selected.id]).toEqual([["NEEDS YOU", "c", "d", "WORKING", "b"], "c"]);
});

it("counts a text as read only when each row has been drawn, however fast keys come", () => {
  const scroll = new Scroll(wrap("1\n2\n3\n4\n5\n6\n7", 20));
  const seen = scroll.view(3).map(plain);
  while (!scroll.shownWhole) {
    scroll.move(100);
    seen.push(...scroll.view(3).map(plain));
  }
  expect(seen.filter((row) => /\d/.test(row)).join("")).toBe(" 1 2 3 4 5 6 7");
});

it("lays out only what is looked at", () => {
  function* endless() {
    for (;;) yield [];
  }
  expect(new Scroll(endless()).view(5)).toHaveLength(5);
});

it("shows all of a question and its options, and nothing that a terminal acts on", () => {
  const options = [{ key: "1", label: "Yes, and\x1b[8m always for this folder" }];
  const shown = [...questionRows({ text: "rm -rf a\x1b[2K\rls", options }, 24)].map(plain);
  expect(shown).toEqual([" rm -rf a�[2K�ls", " 1 Yes, and�[8m always", "   for this folder"]);
});

it("reads a click on its release, and the wheel, also when they come in pieces", () => {
  const keys = [];
  const read = readKeys(({ name, row }) => keys.push([name, row]));
  for (const piece of ["\x1b[<0;200;4M\x1b[<0;2", "00;4m\x1b[<65;1;9M\x1b[<2;1;1mx"]) read(piece);
  return expect
    .poll(() => keys)
    .toEqual([
      ["click", 3],
      ["wheeldown", 8],
      ["x", undefined],
    ]);
});
