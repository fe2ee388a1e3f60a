import { type FlagFacts, providerVariables, type RestoreFacts } from "@nagi/core";

/** The flags are those of OpenCode 1.19.5. */
const FLAGS: readonly FlagFacts[] = [
  { effect: "widens", names: ["--auto", "--mdns"] },
  { effect: "widens", takes: "name", names: ["--port", "--hostname", "--mdns-domain"] },
  { effect: "widens", takes: "names", names: ["--cors"] },
  { effect: "either", names: ["--pure"] },
  { effect: "either", takes: "name", names: ["--agent"] },
  { effect: "neutral", names: ["--mini", "--no-replay", "--print-logs"] },
  { effect: "neutral", takes: "name", names: ["-m", "--model", "--log-level", "--replay-limit"] },
  { effect: "conversation", names: ["-c", "--continue", "--fork"] },
  { effect: "conversation", takes: "name", names: ["-s", "--session"] },
  { effect: "conversation", takes: "text", names: ["--prompt"] },
];

/**
 * What a restore needs to know of OpenCode or a fork.
 * @param prefix How its variables begin, such as `OPENCODE`.
 * @param moreFlags Those that only the fork has.
 */
export function restoreFacts(
  prefix: string,
  moreFlags: readonly FlagFacts[] = [],
): Partial<RestoreFacts> {
  const own = (...names: string[]): string[] => names.map((name) => `${prefix}_${name}`);
  return {
    flags: [...FLAGS, ...moreFlags],
    noBarePrompt: true,
    // Conversations are stored under XDG_DATA_HOME. No flag denies a tool, but these variables can.
    keepEnv: [
      ...own("CONFIG_DIR", "CONFIG", "PERMISSION", "DISABLE_PROJECT_CONFIG"),
      "XDG_DATA_HOME",
    ],
    endpointEnv: providerVariables.endpointEnv,
    credentialEnv: [...providerVariables.credentialEnv, ...own("API_KEY")],
    // Without its password, the server that --port opens would let anyone in.
    privateEnv: own("CONFIG_CONTENT", "SERVER_PASSWORD"),
  };
}
