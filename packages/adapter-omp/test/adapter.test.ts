import pi from "@nagi/adapter-pi";
import { describeAdapter, describeTranscript, scratchHome } from "@nagi/adapter-testkit";
import { expect, it } from "vitest";
import omp from "../src/index.js";

const FILE = "extensions/nagi-omp-agent-state.ts";
const install = (home) => omp.install({ ...home, createDir: true });

describeAdapter(omp, {
  file: `.omp/agent/${FILE}`,
  resume: ["omp", "--resume=abc-123"],
  overrides: { PI_CODING_AGENT_DIR: `moved/${FILE}` },
  userFiles: { ".omp/agent/extensions/mine.ts": "export default () => {};\n" },
});

describeTranscript(omp, {
  sample: new URL("fixtures/transcript.jsonl", import.meta.url),
  file: ".omp/agent/sessions/-shop/abc-123.jsonl",
  topic: "Mock title",
  turns: [101, 102].map((number) => ({
    prompt: `mock-reply-${number}`,
    answer: `answer-reply-${number}`,
    outcome: "answered",
  })),
});

it("refuses a missing extensions folder", async () => {
  await expect(omp.install(scratchHome({ ".omp/agent/": "" }))).rejects.toThrow("agent/extensions");
});

it("takes PI_CONFIG_DIR as a name under the home", async () => {
  const home = scratchHome();
  home.env.PI_CONFIG_DIR = ".work";
  await install(home);
  expect(Object.keys(home.snapshot())).toEqual([`.work/agent/${FILE}`]);
});

it("shares a directory with Pi, and leaves Pi's extension on uninstall", async () => {
  const home = scratchHome({ "shared/extensions/": "" });
  home.env.PI_CODING_AGENT_DIR = "~/shared";
  await pi.install(home);
  await omp.install(home);
  expect((await omp.status(home)).state).toBe("current");
  await omp.uninstall(home);
  expect(Object.keys(home.snapshot())).toEqual(["shared/extensions/nagi-agent-state.ts"]);
});

it("warns when the config switches the extension off", async () => {
  const home = scratchHome({
    ".omp/agent/config.yml": "disabledExtensions:\n  - extension-module:nagi-omp-agent-state\n",
  });
  expect((await install(home)).warnings).toEqual([expect.stringContaining("disabledExtensions")]);
});

it("warns of a selected profile until it is installed there", async () => {
  const home = scratchHome();
  home.env.OMP_PROFILE = "work";
  const profile = "~/.omp/profiles/work/agent";
  expect((await install(home)).warnings).toEqual([expect.stringContaining(profile)]);
  home.env.PI_CODING_AGENT_DIR = profile;
  expect((await install(home)).warnings).toEqual([]);
});
