import { expect } from "vitest";
import type { Sandbox } from "./harness.js";

/** What runs a command in another sandbox. It notes its pid, and fails while `down` exists there. */
export function prefixOf(there: Sandbox): string[] {
  const variables = `HOME='${there.home}' PATH='${there.env.PATH}'`;
  const enter = `[ -e '${there.home}/down' ] && echo 'No route to host' >&2 && exit 255
    echo $$ >'${there.home}/link.pid'; ${variables} exec "$@"`;
  return [there.program("enter", enter)];
}

export async function addHost(here: Sandbox, name: string, prefix: string[]): Promise<void> {
  const { code, stderr } = await here.run(["host", "add", name, "--", ...prefix]);
  expect(code, stderr).toBe(0);
  await here.client.request("host.list", { wait: true });
}

export function hostBecomes(here: Sandbox, name: string, fields: object) {
  const host = async () =>
    (await here.client.request("host.list", { retry: true })).hosts.find(
      (each) => each.name === name,
    );
  return expect.poll(host).toMatchObject(fields);
}
