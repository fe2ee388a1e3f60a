import type { IntegrationAdapter } from "@nagi/core";
import { type Profiles, readProfiles } from "./profiles.js";

/** The profiles of a running server. A new one can be used as soon as it is in the file. */
export class ProfileSource {
  /** As they were last read. */
  latest: Profiles;
  readonly #read: () => Promise<Profiles>;

  private constructor(latest: Profiles, read: () => Promise<Profiles>) {
    this.latest = latest;
    this.#read = read;
  }

  /** @throws ConfigError */
  static async open(
    file: string,
    adapters: readonly IntegrationAdapter[],
    home: string,
  ): Promise<ProfileSource> {
    const read = (): Promise<Profiles> => readProfiles(file, adapters, home);
    return new ProfileSource(await read(), read);
  }

  /** @throws ConfigError */
  async read(): Promise<Profiles> {
    this.latest = await this.#read();
    return this.latest;
  }

  /** As `read`, but a file that has become faulty leaves the profiles as they were. */
  readOrKeep(): Promise<Profiles> {
    return this.read().catch(() => this.latest);
  }
}
