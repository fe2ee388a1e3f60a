import type { Environment } from "@nagi/core";
import * as v from "valibot";

const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));

export const launchSchema = v.object({
  flags: v.array(v.string()),
  /** `null` for a variable that was not set. */
  env: v.record(v.string(), v.nullable(v.string())),
  cwd: text,
  /** The directory in which it was started, if what `flags` mean depends on that. */
  started_in: text,
  /** The names of flags that may restrict the agent and could not be saved. They hold the resume. */
  lost: texts,
  /** The names of other flags that could not be saved. */
  left_out: texts,
  /** The files that its restricting flags name. */
  files: texts,
  /** A fingerprint for each variable that it had and that may hold a secret. */
  secrets: v.optional(v.record(v.string(), v.string())),
  /** The directory whose `.envrc` it had loaded, or `null`. The first release did not save it. */
  direnv: v.nullish(v.string()),
  /** The shell script that the agent's name led to, which may be a wrapper of the user's. */
  script: text,
  /** The name of the program that it ran behind. */
  launcher: text,
  profile: text,
  /** It was typed with the profile's launcher, but without the flags in the profile's command. */
  launcher_only: v.optional(v.boolean()),
});

/** How an agent was started, as far as that may be saved: no prompt, key or launcher's argument. */
export type Launch = v.InferOutput<typeof launchSchema>;

export interface Arguments {
  args: readonly string[];
  /** They come from `ps`, which splits them at every space. */
  split: boolean;
}

/** A `[profiles.NAME]` of `config.toml`, with its defaults filled in and `~` expanded. */
export interface Profile {
  name: string;
  /** The adapter's id. */
  agent: string;
  /** Stands for the agent's executable. */
  command: readonly string[];
  env: Readonly<Record<string, string>>;
}

/** How a command relates to the profile that stands for it. */
export interface Cover {
  profile: Profile;
  /** The arguments that the user added to the profile's command. */
  args: readonly string[];
  /** The command lacks the flags that the profile has after the agent's executable. */
  launcherOnly: boolean;
}

/** What a command that Nagi started leads to. It may hold prompts and keys, so it stays in memory. */
export interface StartedCommand {
  /** The agent, if only harmless programs stand before it. */
  agent?: { id: string; program: string | undefined; args: readonly string[] };
  /** Otherwise the command from its launcher on. One that replaces itself leaves no other trace. */
  launcher?: readonly string[];
  env: Environment;
  /** The profile that the command was made from. */
  cover?: Cover;
}
