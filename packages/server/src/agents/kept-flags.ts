import type { RestoreFacts } from "@nagi/core";

const MAX_VALUE_LENGTH = 4096;

function isValue(text: string | undefined): text is string {
  return (
    text !== undefined && text !== "" && text.length <= MAX_VALUE_LENGTH && !/\p{Cc}/u.test(text)
  );
}

/**
 * For arguments that were split at every space, where a prompt that mentions a flag would look like
 * that flag. Returns those before the first word that is neither a flag nor may be its value.
 */
export function beforeProse(words: readonly string[], keep: RestoreFacts["keepFlags"]): string[] {
  const mayTakeValue = (word = ""): boolean =>
    word.startsWith("-") && !word.includes("=") && keep[word] !== "switch";
  const end = words.findIndex((word, at) => !word.startsWith("-") && !mayTakeValue(words[at - 1]));
  return words.slice(0, end === -1 ? undefined : end);
}

/** The arguments that an adapter lists as safe to repeat. Prompts and all other flags are dropped. */
export function keptFlags(args: readonly string[], keep: RestoreFacts["keepFlags"]): string[] {
  const end = args.indexOf("--");
  const options = end === -1 ? args : args.slice(0, end);
  return options.flatMap((arg, index) => {
    const equals = arg.indexOf("=");
    const flag = equals === -1 ? arg : arg.slice(0, equals);
    const kind = Object.hasOwn(keep, flag) ? keep[flag] : undefined;
    if (kind === "switch") return equals === -1 ? [arg] : [];
    if (kind !== "value") return [];
    if (equals !== -1) return isValue(arg.slice(equals + 1)) ? [arg] : [];
    const value = options[index + 1];
    return isValue(value) && !value.startsWith("-") ? [arg, value] : [];
  });
}
