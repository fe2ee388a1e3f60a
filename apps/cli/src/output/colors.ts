import picocolors from "picocolors";

export type Paint = (text: string) => string;

/** Plain when piped or under `NO_COLOR`. The library's own default would colour a pipe in CI. */
export const colors: ReturnType<typeof picocolors.createColors> = picocolors.createColors(
  process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb",
);
