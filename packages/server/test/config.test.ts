import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readConfig, readProfiles } from "../src/config/index.js";
import { scratchDirectory } from "./engine-harness.js";

function read(content) {
  const file = join(scratchDirectory(), "config.toml");
  if (content !== undefined) writeFileSync(file, content);
  return readConfig(file);
}

it("gives the defaults without a file", async () => {
  expect((await read()).config).toMatchObject({
    server: { engine: "auto" },
    session: { resume_agents_on_restore: true },
  });
});

it("reads a file with a BOM and CRLF", async () => {
  const { config, warnings } = await read('\ufeff[agents.x]\r\nstate_from = "screen"\r\n');
  expect([config.agents, warnings]).toEqual([{ x: { state_from: "screen" } }, []]);
});

it.each([
  ["[server]\nengine = tmux\n", /config\.toml is not valid TOML \(line 2\)/],
  ['[server]\nshell\u00a0= "x"', /line 2\).*no-break/],
  ["[server]\nshell = “x”", /line 2\).*curly quotes/],
  ["```toml\n[server]\n```", /line 1\).*Markdown code fence/],
  [Buffer.from("[server]\n# café", "latin1"), /not valid UTF-8 \(line 2\)/],
  [`${"# shell\n".repeat(30_000)}[server]\nshell = 1`, /line 30002\): server\.shell/],
  [
    '# engine\n[server]\n\nengine = "x"\n',
    /line 4\): server\.engine must be one of "auto", .*not "x"/,
  ],
  ['session.resume_agents_on_restore = "no"', /line 1\).*must be true or false/],
  ['[agents.a]\nstate_from = "screen"\n[agents.b]\nstate_from = 1', /line 4\): agents\.b\./],
  ["\nserver = 1", /line 2\): server must be a table/],
  ["[[watch]]\noutside = true", /line 1\): watch must be a table, not a list/],
  ['hosts = [["ssh", "far"]]', /line 1\): hosts must be a table, not a list/],
  ['[[profiles]]\nagent = "x"', /line 1\): profiles must be a table/],
  ['[hosts.far]\ncommand = ["ssh"]', /line 1\): hosts\.far must be a list.*not a table/],
  ['[hosts]\nfar = [""]', /line 2\): hosts\.far must be a list.*not a list that starts with ""/],
  [Buffer.from("\ufeff[server]", "utf16le"), /is UTF-16/],
  ["#".repeat(300_000), /larger than 256 KiB/],
])("names the fault and its line (%#)", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it("warns of a link to nothing, and takes /dev/null for no settings", async () => {
  const file = join(scratchDirectory(), "config.toml");
  symlinkSync("gone.toml", file);
  expect((await readConfig(file)).warnings).toEqual([
    `${file} is a link to gone.toml, which does not exist, so the defaults apply.`,
  ]);
  expect(await readConfig("/dev/null")).toEqual(await read());
});

it("warns of a mistyped key, with its line", async () => {
  const { warnings } = await read("[session]\nresume_agent_on_restore = false\n");
  expect(warnings).toEqual([
    expect.stringMatching(/line 2.*resume_agent_on_restore is not a setting/),
  ]);
});

it.each([
  ['[profiles.work]\ncommand = ["jail"]', /line 1\): profiles\.work\.agent is missing/],
  [
    '[profiles.a]\nagent = "x"\ncommand = "jail --token s3cret"',
    /line 3\).*command must be a list/,
  ],
  ['[profiles.a]\nagent = "x"\n\ncommand = []', /line 4\).*command must be a list/],
  ['[profiles.a]\nagent = "x"\ncommand = [\n"jail",\n1]', /line 3\).*command\.1 must be a string/],
  ['[profiles.a]\nagent = "x"\ncomand = ["s3cret"]', /line 3\).*comand is not a setting/],
  ['[profiles.a]\nagent = "x"\nenv = { KEY = ["s3cret"] }', /line 3\).*KEY must be a string/],
  ['[profiles.a]\nagent = "x"\n[profiles.a.env]\n"A B" = "s3cret"', /line 4\).*variable's name/],
  ['[profiles.a]\nagent = "x"\nenv = { "KEY=s3cret" = "" }', /line 3\).*name in profiles\.a\.env/],
  ['[profiles.a]\nagent = "x"\nenv = ["KEY=s3cret"]', /line 3\).*profiles\.a\.env/],
  ['[profiles.a]\nagent = "x"\nenv.KEY = s3cret', /line 3\)/],
  ['[profiles.a]\nagent = "x"\nenv.KEY = “s3cret”', /line 3\).*curly/],
  ['\n[profiles."my work"]\nagent = "x"', /line 2\).*must be named with/],
  ['[profiles]\na = "s3cret"', /line 2\).*profiles\.a must be a table/],
])(
  "names a faulty profile with its line, and quotes none of its values (%#)",
  async (text, fault) => {
    const { message } = await read(text).catch((error) => error);
    expect(message).toMatch(fault);
    expect(message).not.toContain("s3cret");
  },
);

it("fills in a profile's defaults, and sets one with an unknown agent aside", async () => {
  const file = join(scratchDirectory(), "config.toml");
  const text = `[profiles.work]
agent = "fox-code"
env = { FOX_HOME = "~/.work", NOTE = "a~" }
[profiles.jail]
agent = "fox"
command = ["~/jail", "fox"]
[profiles.typo]
agent = "fx"`;
  writeFileSync(file, text);
  const fox = { id: "fox", aliases: ["fox-code"], process: { executables: ["fox-cli"] } };
  const profiles = await readProfiles(file, [fox], "/home/me");
  expect(profiles.usable).toEqual([
    {
      name: "work",
      agent: "fox",
      command: ["fox-cli"],
      env: { FOX_HOME: "/home/me/.work", NOTE: "a~" },
    },
    { name: "jail", agent: "fox", command: ["/home/me/jail", "fox"], env: {} },
  ]);
  expect(() => profiles.pick("typo")).toThrow(/line 8\).*must be one of fox/);
  expect(() => profiles.pick("home")).toThrow(/no \[profiles\.home\]\. It has: work, jail/);
});
