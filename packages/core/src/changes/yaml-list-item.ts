import { addYamlItem } from "../edit/yaml-add.js";
import { removeYamlItem } from "../edit/yaml-remove.js";
import type { Change, Plan } from "../install/plan.js";
import { type ConfigFile, editConfig } from "./config-file.js";

export interface YamlListItemOptions extends ConfigFile {
  /** The keys down to the list. Missing ones are created. */
  key: readonly string[];
  item: string;
}

/** Keeps a name in a YAML list, such as an agent's enabled plugins. */
export function yamlListItem(options: YamlListItemOptions): Change {
  const { key, item } = options;
  return {
    facts: { file: options.file },
    install(plan: Plan): void {
      editConfig(plan, options, (source) => addYamlItem(source, key, item));
    },
    uninstall(plan: Plan): void {
      editConfig(plan, options, (source) => {
        const text = removeYamlItem(source, key, item);
        if (text !== source.text || key.length === 1 || !text.includes(item)) return text;
        // Older releases added the name to the parent key where that was a plain list.
        return removeYamlItem(source, key.slice(0, -1), item);
      });
    },
  };
}
