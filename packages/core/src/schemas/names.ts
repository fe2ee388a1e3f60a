// What both the schemas and `defineAdapter` need. It loads no schema.
export const ID_PATTERN = /^[a-z][a-z\d-]{0,31}$/;
export const ID_RULE = "up to 32 lower-case letters, digits and -, starting with a letter";

export const EFFECTS = [
  "identify",
  "begin",
  "work",
  "finish",
  "fail",
  "abort",
  "continue",
  "ask",
  "answer",
  "enter",
  "leave",
  "release",
] as const;
