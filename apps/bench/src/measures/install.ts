import assert from "node:assert/strict";
import type { Figure, Settings } from "../figure.js";
import { Home } from "../home.js";
import { interleave, median } from "../sampling.js";

interface Config {
  format: string;
  agent: string;
  file: string;
  /** The file is `head`, many entries, and `tail`. */
  head: string;
  entry(n: number): string;
  tail: string;
  /** What only an install puts there. */
  installed: RegExp;
}

/** Each grows the way that such a file does in use. */
const CONFIGS: readonly Config[] = [
  {
    format: "JSON",
    agent: "claude",
    file: ".claude/settings.json",
    head: '{\n  "permissions": {\n    "allow": [\n',
    entry: (n) => `      "Bash(npm run test --workspace packages/service-${n}:*)",\n`,
    tail: '      "Read"\n    ]\n  }\n}\n',
    installed: /nagi-agent-state/,
  },
  {
    format: "TOML",
    agent: "codex",
    file: ".codex/config.toml",
    head: 'model = "default"\n',
    entry: (n) => `\n[projects."/home/user/code/service-${n}"]\ntrust_level = "trusted"\n`,
    tail: "",
    installed: /hooks = true/,
  },
  {
    format: "YAML",
    agent: "hermes",
    file: ".hermes/config.yaml",
    head: "mcp_servers:\n",
    entry: (n) => `  service-${n}:\n    command: /home/user/code/service-${n}/bin/serve\n`,
    tail: "",
    installed: /nagi/,
  },
];

/** Each call installs into a fresh copy of a config of that size, and returns the time taken. */
function installer(config: Config, bytes: number): () => number {
  const home = new Home();
  let entries = "";
  for (let n = 0; entries.length < bytes; n++) entries += config.entry(n);
  return () => {
    home.write(config.file, config.head + entries + config.tail);
    const { ms } = home.nagi("integration", "install", config.agent);
    const text = home.read(config.file);
    assert(config.installed.test(text) && text.includes(entries), `${config.file} is wrong`);
    return ms;
  };
}

export async function install({ count }: Settings): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const config of CONFIGS) {
    const { small, large } = await interleave(
      { rounds: count(3), warmUp: 0 },
      { small: installer(config, 0.5e6), large: installer(config, 5e6) },
    );
    figures.push({
      name: `Install into 5 MB of ${config.format}`,
      unit: "ms",
      value: median(large),
      baseline: { name: "0.5 MB", value: median(small) },
      goal: { kind: "at most", limit: 12 },
    });
  }
  return figures;
}
