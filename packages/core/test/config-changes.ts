import { jsonHooks, tomlHooks, tomlKey, yamlListItem } from "@nagi/core";

const installation = { id: "demo", displayName: "Demo", version: 1 };

export const COMMAND = "sh /h/nagi-agent-state.sh";
export const OLD_COMMAND = "bash '/old/nagi-agent-state.sh' idle";
export const script = {
  command: () => COMMAND,
  owns: (command) => command.includes("/nagi-agent-state.sh"),
};

export const flatHooks = (options = {}) =>
  jsonHooks({
    file: "f",
    label: "settings",
    script,
    at: ["hooks"],
    events: ["Start"],
    entry: (command) => ({ command }),
    ...options,
  });
export const groupHooks = (options = {}) =>
  flatHooks({ entry: (command) => ({ hooks: [{ command }] }), ...options });
export const featureFlag = tomlKey({
  file: "f",
  label: "config",
  key: ["features", "hooks"],
  value: true,
  supersedes: [["old"], ["features", "old"]],
});
export const hookTables = (events = ["Start"]) =>
  tomlHooks({
    file: "f",
    label: "config",
    script,
    entries: () => events.map((event) => ({ event })),
  });
export const enabledPlugin = yamlListItem({
  file: "f",
  label: "config",
  key: ["plugins", "enabled"],
  item: "nagi",
});

/** A plan over one file, `/f`, that holds `text`. */
export function planOf(text) {
  const plan = {
    text,
    warnings: [],
    resolve: (file) => `/${file}`,
    read: () => plan.text,
    write: (_file, next) => {
      plan.text = next;
    },
    warn: (message) => plan.warnings.push(message),
  };
  return plan;
}

function run(direction, change, text) {
  const plan = planOf(text);
  change[direction](plan, installation);
  return plan;
}

export const install = (change, text) => run("install", change, text).text;
export const uninstall = (change, text) => run("uninstall", change, text).text;
export const warningsOf = (change, text) => run("install", change, text).warnings;

/** Whether `whole` is `part` with characters added, and none changed or moved. */
export function keepsEveryByte(part, whole) {
  let at = 0;
  for (let index = 0; index < whole.length; index++) if (whole[index] === part[at]) at++;
  return at === part.length;
}
