import type { IntegrationAdapter } from "@nagi/core";
import { runTool } from "../process/system-tools.js";

const ONLY_PRINTS = ["--help", "--version"];

/** Whether an agent's arguments start something other than a conversation on its terminal. */
export function isHeadless(
  args: readonly string[],
  { process, restore }: Pick<IntegrationAdapter, "process" | "restore">,
): boolean {
  const words = [...ONLY_PRINTS, ...(process.headless ?? [])];
  const takesValue = (flag = ""): boolean =>
    restore.flags?.some(({ names, takes }) => takes && names.includes(flag)) ?? false;
  const options = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const flags = options.filter((arg) => arg.startsWith("-")).map((arg) => arg.split("=", 1)[0]);
  const command = options.find((arg, at) => !arg.startsWith("-") && !takesValue(options[at - 1]));
  return words.some((word) => word === command || flags.includes(word));
}

/** Whether the program on a terminal takes each key as it is pressed, as a headless run does not. */
export async function takesKeys(device: string): Promise<boolean> {
  const modes = await runTool("/bin/stty", ["-F", device, "-a"], {}).catch(() => "");
  return /\s-icanon\b/.test(modes);
}
