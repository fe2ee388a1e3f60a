import { macosTools, runTool } from "../src/process/system-tools.js";

/** The `ps` and `lsof` of Linux, made to answer as those of macOS do. */
export const linuxTools = {
  exists: macosTools.exists,
  ps(args) {
    // Here `-x` would add processes to those of `-p`, and `e` stands for `-E`.
    const own = args.filter((arg) => arg !== "-x").map((arg) => (arg === "-E" ? "e" : arg));
    return runTool("/bin/ps", own, { LC_CTYPE: "C.UTF-8", TZ: "UTC0" }, 30_000);
  },
  lsof: (args) => runTool("lsof", ["-w", ...args], { PATH: process.env.PATH, LC_ALL: "C" }, 30_000),
};
