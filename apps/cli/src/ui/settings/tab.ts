import type { Key, Page } from "../draw/scene.js";

/** One tab of the settings. */
export interface Tab {
  readonly title: string;
  /** It is in a diff or a field, and takes every key. */
  readonly busy: boolean;
  view(width: number): Omit<Page, "header">;
  press(key: Key): Promise<void>;
}
