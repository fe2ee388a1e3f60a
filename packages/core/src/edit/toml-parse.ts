import { parse, TomlError } from "smol-toml";
import { type Source, syntaxError } from "./source.js";

export function parseToml({ path, text }: Source): Record<string, unknown> {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [fault = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
    throw syntaxError({ path, text }, "TOML", error.line, fault);
  }
}
