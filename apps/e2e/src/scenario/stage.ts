import assert from "node:assert/strict";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Driver } from "../driver.js";
import type { Cue } from "../model/script.js";
import type { MockModel } from "../model/server.js";
import type { Sandbox } from "../sandbox.js";
import { AgentPane } from "./agent-pane.js";
import { type Engine, Nagi } from "./nagi.js";
import type { Seat } from "./seats.js";

const ROWS = 40;

/** What the steps of one run share: the sandbox, Nagi, and the panes opened so far. */
export class Stage {
  readonly sandbox: Sandbox;
  readonly model: MockModel;
  readonly nagi: Nagi;
  readonly #panes: AgentPane[] = [];
  readonly #adapterTarballs: readonly string[];
  readonly #installed = new Set<Driver>();
  /** Three digits, so that no cue is the start of another. */
  #serial = 100;

  constructor(sandbox: Sandbox, engine: Engine, adapterTarballs: readonly string[]) {
    this.sandbox = sandbox;
    this.model = sandbox.model;
    this.nagi = new Nagi(sandbox, engine);
    this.#adapterTarballs = adapterTarballs;
  }

  /** Adds third-party adapters, and starts the server. */
  async open(): Promise<void> {
    for (const tarball of this.#adapterTarballs) await this.nagi.run("adapter", "add", tarball);
    await this.nagi.start();
  }

  /** Installs the agent's integration, if it has one. */
  async install(driver: Driver): Promise<void> {
    if (driver.screenOnly) return;
    await this.nagi.run("integration", "install", driver.id, "--create-dir");
    const status = await this.nagi.run("integration", "status");
    assert.match(status, new RegExp(`^${driver.id}: current `, "m"));
    this.#installed.add(driver);
  }

  hasIntegration(driver: Driver): boolean {
    return this.#installed.has(driver);
  }

  /** A shell for an agent to be started in, out of focus. */
  async openPane(
    driver: Driver,
    { directory = this.sandbox.projects[0], columns = 120 } = {},
  ): Promise<AgentPane> {
    const id = await this.nagi.openPane(directory, "--no-focus");
    const pane = this.adoptPane(driver, id, directory);
    await pane.waitForText(/e2e\$/);
    await this.nagi.resize(id, columns, ROWS);
    // tmux passes a resize on to the terminal up to 250 ms late.
    const sized = `until stty size | grep ' ${columns}$'; do sleep 0.1; done`;
    await this.nagi.run("pane", "run", id, sized);
    await pane.waitForText(new RegExp(`^\\d+ ${columns}$`, "m"));
    return pane;
  }

  /** Takes in a pane that a command has opened. */
  adoptPane(driver: Driver, id: string, directory: string, seat?: Seat): AgentPane {
    const pane = new AgentPane(this.nagi, this.sandbox, id, driver, directory, seat);
    this.#panes.push(pane);
    return pane;
  }

  /** A new cue whose end the step decides. */
  cue(kind: Cue["kind"]): Cue {
    this.#serial += 1;
    return { kind, held: true, serial: this.#serial };
  }

  /** Saves what explains a failure. Whatever cannot be had is left out. */
  async saveEvidence(): Promise<void> {
    const { root } = this.sandbox;
    const history = this.nagi.changes.map(
      async ({ at, pane, status, screen }) =>
        `### ${at.toISOString()} ${pane} ${status}\n${await screen}\n`,
    );
    const save = async (name: string, text: Promise<string>): Promise<void> =>
      writeFile(join(root, name), await text);
    await Promise.allSettled([
      writeFile(join(root, "statuses.txt"), (await Promise.all(history)).join("")),
      copyFile(this.nagi.paths.logFile, join(root, "server.log")),
      ...this.#panes.flatMap((pane) => {
        const name = pane.id.replace(":", "-");
        return [
          save(`${name}.seen.txt`, pane.screen()),
          save(`${name}.pane.json`, this.nagi.run("pane", "get", pane.id)),
          this.nagi.run("pane", "capture", pane.id, root, "--name", name),
        ];
      }),
    ]);
  }
}
