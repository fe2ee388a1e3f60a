import { checkSocketPath, PathError, resolvePaths } from "@nagi/protocol";
import { expect, it } from "vitest";

const paths = (env, session) => resolvePaths({ env: { HOME: "/h", ...env }, session });

it("keeps the default session in the config directory and the log in the state directory", () => {
  expect(paths({})).toEqual({
    configDir: "/h/.config/nagi",
    configFile: "/h/.config/nagi/config.toml",
    sessionDir: "/h/.config/nagi",
    sessionFile: "/h/.config/nagi/session.json",
    socketPath: "/h/.config/nagi/nagi.sock",
    stateDir: "/h/.local/state/nagi",
    logFile: "/h/.local/state/nagi/server.log",
  });
});

it("honours overrides, but not empty or relative XDG values", () => {
  const env = { XDG_CONFIG_HOME: "/c", XDG_STATE_HOME: "/s", NAGI_CONFIG_PATH: "/n.toml" };
  expect(paths(env, "work")).toMatchObject({
    configFile: "/n.toml",
    socketPath: "/c/nagi/sessions/work/nagi.sock",
    sessionFile: "/c/nagi/sessions/work/session.json",
    logFile: "/s/nagi/sessions/work/server.log",
  });
  const unusable = { XDG_CONFIG_HOME: "c", XDG_STATE_HOME: "", NAGI_SOCKET_PATH: "" };
  expect(paths(unusable)).toEqual(paths({}));
});

it("chooses the socket by option, then NAGI_SOCKET_PATH, then NAGI_SESSION", () => {
  const env = { NAGI_SOCKET_PATH: "/x.sock", NAGI_SESSION: "b" };
  expect(paths(env, "a").socketPath).toBe("/h/.config/nagi/sessions/a/nagi.sock");
  expect(paths(env, "default").socketPath).toBe("/h/.config/nagi/nagi.sock");
  expect(paths(env).socketPath).toBe("/x.sock");
  expect(paths({ NAGI_SESSION: "b" }).socketPath).toBe("/h/.config/nagi/sessions/b/nagi.sock");
});

it("finds a session's files from its socket alone, as in a pane", () => {
  for (const session of ["work", "default"]) {
    const own = paths({}, session);
    expect(paths({ NAGI_SOCKET_PATH: own.socketPath, NAGI_SESSION: "other" })).toEqual(own);
  }
});

it.each(["", "..", "a/b", "-x", "a b", "x".repeat(65)])("refuses the session name %j", (name) => {
  expect(() => paths({}, name)).toThrow(PathError);
});

it("measures a socket path in bytes and names the way out", () => {
  expect(() => checkSocketPath(`/${"e".repeat(60)}`)).not.toThrow();
  expect(() => checkSocketPath(`/${"é".repeat(60)}`)).toThrow(/121 bytes.*NAGI_SOCKET_PATH/);
});

it("takes a socket path of up to 107 bytes, or 103 on macOS", () => {
  const most = process.platform === "darwin" ? 103 : 107;
  expect(() => checkSocketPath("/".padEnd(most, "e"))).not.toThrow();
  expect(() => checkSocketPath("/".padEnd(most + 1, "e"))).toThrow("too long");
});
