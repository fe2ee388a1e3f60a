import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "shell-quote";
import { afterAll, describe, expect, inject, it } from "vitest";
import { afterMove, keptFlags } from "../../../packages/server/src/conversations/kept-flags.js";
import { builtInAdapters } from "../src/registry.js";

const directory = realpathSync(mkdtempSync(join(tmpdir(), "nagi-flags-")));
for (const name of ["a", "b", "My Sessions"]) mkdirSync(join(directory, name));
afterAll(() => rmSync(directory, { recursive: true }));

const words = (line) => parse(line).map((word) => word.pattern ?? word);
const asPs = (args) => args.join(" ").split(" ");

function keep(restore, args, split) {
  return keptFlags({ args: split ? asPs(args) : args, split, directory }, restore);
}

function typed(line, split = false) {
  const [executable, ...args] = words(line);
  const adapter = builtInAdapters.find(({ process }) => process.executables[0] === executable);
  return keep(adapter.restore, args, split);
}

describe.each([
  ["exact arguments", false],
  ["ps text", true],
])("from %s", (_, split) => {
  it.each([
    ["claude -c", ""],
    ["claude -w NAME", ""],
    ['claude --verbose "fix it"', "--verbose"],
    ["codex resume --last", ""],
    ["pi -c", ""],
    ["grok -c --fork-session -w orders --effort high", "--effort high"],
    ["gemini -r latest -w orders -m flash", "-m flash"],
    ["claude -w NAME --permission-mode plan", "--permission-mode plan"],
    ['claude --dangerously-skip-permissions "fix the bug"', "--dangerously-skip-permissions"],
    ["claude -- --dangerously-skip-permissions", ""],
    ["codex resume --last --sandbox read-only", "--sandbox read-only"],
    ["codex resume 019a5c1e-5a0f -a never", "-a never"],
    ["hermes chat -p work", "-p work"],
    ["opencode ./app --agent plan", "--agent plan"],
    ["kimi -yc --agent reviewer", "-y"],
  ])("%s resumes with %j, and says nothing", (line, flags) => {
    expect(typed(line, split)).toMatchObject({ flags: words(flags), lost: [], leftOut: [] });
  });

  it.each([
    "claude --permission-mode acceptEdits --disallowedTools Bash",
    "claude --disallowedTools Bash Edit",
    'claude --allowedTools "Bash(git push --force *)" --permission-mode plan',
    'claude --disallowed-tools="Bash(rm *)" --disallowed-tools WebFetch',
    'claude --tools "" --model opus',
    'claude --model opus --tools ""',
    "claude --add-dir a b --permission-mode plan",
    "claude --dangerously-skip-permissions --settings ./strict.json --mcp-config m.json",
    "codex -sread-only -a never -c sandbox_mode=read-only --disable apps",
    "codex -c model_provider=mock -c model_providers.mock.base_url=http://127.0.0.1:9/v1",
    `codex -c 'sandbox_workspace_write.writable_roots=["/a b", "/c"]' --add-dir a`,
    "copilot --yolo --deny-tool shell write --experimental --assisted-approval",
    "cursor-agent --force --sandbox enabled --mode ask",
    "devin --permission-mode auto --sandbox",
    "droid --auto high --use-spec --settings s.json",
    "grok --always-approve --deny Bash --sandbox strict --tools read_file,grep",
    "gemini -y -s -e none --allowed-tools read_file,glob --policy a --include-directories b",
    "gemini --approval-mode plan -m flash",
    "gemini --approvalMode plan --allowedMcpServerNames docs",
    "hermes --yolo -t web",
    "kilo --auto --agent plan",
    "kimi --plan --skills-dir a",
    'omp --session-dir "My Sessions" --tools read',
    'pi --tools -bash -xt "write, edit" -nc -e gate.ts',
    'qodercli -m m --tools "" --disallowed-tools Bash',
  ])("%s keeps every word", (line) => {
    expect(typed(line, split)).toMatchObject({ flags: words(line).slice(1), lost: [] });
  });

  it.each([
    [`claude --settings '{"permissions": {"deny": ["Bash"]}}'`, "--settings"],
    ["claude --settings /dev/fd/63", "--settings"],
    ["claude --dangerously-skip-permissions --new-flag", "--new-flag"],
    ["codex -c model_providers.x.experimental_bearer_token=s3cret", "-c"],
    ["codex -a never -c mcp_servers.db.args=s3cret", "-c"],
    ["codex -c openai_base_url=https://gw/?key=s3cret", "-c"],
    ["codex --remote wss://host/?token=s3cret", "--remote"],
    ["opencode --auto --no-auto", "--no-auto"],
    ["pi --plan", "--plan"],
  ])("%s is held for %s", (line, flag) => {
    const kept = typed(line, split);
    expect(kept.lost).toEqual([flag]);
    expect(JSON.stringify(kept)).not.toMatch(/s3cret|deny/);
  });

  it.each([
    ["claude --permission-mode plan --new-flag=s3cret", "--new-flag", "--permission-mode plan"],
    [`claude --mcp-config '{"token":"s3cret"}'`, "--mcp-config", ""],
    ["codex -m m -c developer_instructions=s3cret", "-c", "-m m"],
    ["opencode --auto false", "--auto", ""],
    ["pi --api-key s3cret -nt", "--api-key", "-nt"],
  ])("%s leaves out %s", (line, flag, flags) => {
    expect(typed(line, split)).toMatchObject({ flags: words(flags), lost: [], leftOut: [flag] });
  });

  it("takes no flag from a prompt", () => {
    const line = 'claude --append-system-prompt "Avoid --dangerously-skip-permissions in scripts"';
    expect(typed(line, split)).toMatchObject({ flags: [], lost: [] });
  });
});

it("holds when ps cannot tell a restricting flag from a prompt", () => {
  const line = 'claude --dangerously-skip-permissions "fix the bug" --permission-mode plan';
  expect(typed(line).lost).toEqual([]);
  expect(typed(line, true).lost).toEqual(["--permission-mode"]);
});

it("keeps a relative path's meaning when the agent has changed its directory", () => {
  const move = (id, line) =>
    afterMove(words(line), builtInAdapters.find((each) => each.id === id).restore, {
      from: directory,
      to: "/tree",
    });
  expect(move("claude", "--add-dir a")).toEqual({
    flags: ["--add-dir", join(directory, "a")],
    cwd: "/tree",
  });
  expect(move("copilot", "-C a --add-dir b")).toEqual({
    flags: words("-C a --add-dir b"),
    cwd: directory,
  });
});

it.each([
  ["claude --add-dir a 'fix the s3cret'", "--add-dir a"],
  [
    "claude --disallowedTools Bash 'Edit Write' 'Fix the s3cret'",
    "--disallowedTools Bash 'Edit Write'",
  ],
])("saves no prompt that has run into a list: %s", (line, flags) => {
  expect(typed(line)).toMatchObject({ flags: words(flags), lost: [] });
  expect(JSON.stringify(typed(line, true))).not.toMatch(/fix|s3cret/i);
});

describe("an adapter with only keepFlags", () => {
  const restore = { keepFlags: { "--model": "value", "--fast": "switch" } };

  it.each([
    ["--model m 'fix it' --api-key k --other --fast", "--model m --fast"],
    ["--model=m --fast=no constructor", "--model=m"],
    ["--model --fast", "--fast"],
    [`--fast --model '["m"]'`, `--fast --model '["m"]'`],
    ["-- --fast", ""],
  ])("keeps the listed flags of %s", (line, flags) => {
    expect(keep(restore, words(line), false)).toMatchObject({ flags: words(flags), lost: [] });
  });

  it.each([
    ["--model m never use --other here", "--model m", []],
    ["--fast try --model m", "--fast", ["--model"]],
    ["--prompt 'avoid --fast'", "", ["--fast"]],
  ])("takes no flag from a prompt that ps has split: %s", (line, flags, lost) => {
    expect(keep(restore, words(line), true)).toMatchObject({ flags: words(flags), lost });
  });
});

/** Command lines as lists of parts. Each is a flag with its values, an unknown flag or a prompt. */
function commandLines({ flags, noBarePrompt }) {
  const allNames = flags.flatMap(({ names }) => names);
  const prose = fc
    .array(fc.constantFrom("s3cret", "the", "(see", '"it', "-la", "--", "", ...allNames), {
      maxLength: 4,
    })
    .map((rest) => ["s3cret", ...rest].join(" "));
  const name = fc.constantFrom(
    "Bash",
    "Bash(rm -rf *)",
    `Run(x ${allNames[0]})`,
    "a, b",
    "",
    "https://h/?k=s3cret",
  );
  const path = fc.constantFrom(
    "a",
    "./b",
    "My Sessions",
    "No Such",
    `{"k": "s3cret ${allNames[0]} x"}`,
  );
  const one = { name, names: name, path, paths: path, secret: fc.constant("s3cret"), text: prose };

  const valuesOf = ({ takes, only }) => {
    if (!takes) return fc.constant([]);
    const value = only
      ? fc.constantFrom(...only.map((each) => each.replace(/\*/g, "x").replace(/=$/, "=v")))
      : one[takes];
    return fc.array(value, { minLength: 1, maxLength: takes.endsWith("s") ? 3 : 1 });
  };
  const listed = fc.constantFrom(...flags).chain((facts) =>
    fc
      .tuple(fc.constantFrom(...facts.names), valuesOf(facts), fc.boolean())
      .map(([flag, values, attach]) => ({
        ...facts,
        words:
          attach && values.length === 1 && flag.startsWith("--")
            ? [`${flag}=${values[0]}`]
            : [flag, ...values],
      })),
  );
  const unknown = fc
    .array(prose, { maxLength: 1 })
    .map((values) => ({ effect: "unknown", words: ["--new-flag", ...values] }));
  const prompt = prose.map((text) => ({ effect: "prompt", words: [text] }));
  const kinds = [{ weight: 6, arbitrary: listed }, unknown, ...(noBarePrompt ? [] : [prompt])];
  // A prompt right after a list is part of that list, for the agent too.
  const isSwallowed = (part, at, parts) =>
    part.effect === "prompt" && parts[at - 1]?.takes?.endsWith("s");
  return fc.array(fc.oneof(...kinds), { maxLength: 6 }).filter((parts) => !parts.some(isSwallowed));
}

/** The parts that make up `flags`, in order. Nothing, if it holds a word that is no part's. */
function partsIn(flags, parts) {
  if (flags.length === 0) return [];
  for (const [at, part] of parts.entries()) {
    if (!part.names || !part.words.every((word, index) => flags[index] === word)) continue;
    const rest = partsIn(flags.slice(part.words.length), parts.slice(at + 1));
    if (rest) return [part, ...rest];
  }
  return undefined;
}

describe.each(builtInAdapters.filter(({ restore }) => restore.flags))(
  "any command line of $id",
  ({ restore }) => {
    it.each([false, true])("gains no flag, and loses no restriction (ps text: %s)", (split) => {
      const check = (parts) => {
        const kept = keep(
          restore,
          parts.flatMap((part) => part.words),
          split,
        );
        expect(JSON.stringify(kept)).not.toContain("s3cret");
        const repeated = partsIn(kept.flags, parts);
        expect(repeated, `added a flag: ${kept.flags}`).toBeDefined();
        if (kept.lost.length > 0) return;

        const spelled = (some) => some.map((part) => part.words.join("\0"));
        const having = (some, ...effects) => some.filter(({ effect }) => effects.includes(effect));
        expect(spelled(repeated)).toEqual(
          expect.arrayContaining(spelled(having(parts, "restricts", "either"))),
        );
        if (having(parts, "unknown").length > 0)
          expect(having(repeated, "widens", "either")).toEqual([]);
      };
      const numRuns = inject("quick") ? 100 : 300;
      fc.assert(fc.property(commandLines(restore), check), { seed: 11, numRuns });
    });
  },
);
