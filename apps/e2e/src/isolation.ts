import { spawnSync } from "node:child_process";

/**
 * Namespaces with loopback as their only network, and with their own processes: when the command
 * ends, so does all that it started, daemons included. The shell stays as init to reap orphans.
 */
const UNSHARE = [
  "unshare",
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  ...["--net", "--pid", "--fork", "--mount-proc", "--kill-child"],
  ...["sh", "-c", 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?', "sh"],
] as const;

/** The words to put before a command so that it runs isolated. */
export function isolationPrefix(): readonly string[] {
  const [command, ...args] = UNSHARE;
  const probe = spawnSync(command, [...args, "true"], { encoding: "utf8" });
  if (probe.status === 0) return UNSHARE;
  throw new Error(
    `Cannot cut the agents off from the network: ${probe.error?.message ?? probe.stderr.trim()}\n` +
      "That needs Linux with unshare, ip and user namespaces. " +
      "Pass --allow-network to run them with this machine's network.",
  );
}
