import { expect, it } from "vitest";
import { describeApi } from "../src/public-api.js";
import { libraries } from "../src/workspace.js";

it.each(libraries)("$name has the public API of its snapshot", async (library) => {
  await expect(describeApi(library)).toMatchFileSnapshot(
    `../api/${library.name.replace("@nagi/", "")}.txt`,
    "if the change is meant, run `pnpm api`",
  );
});
