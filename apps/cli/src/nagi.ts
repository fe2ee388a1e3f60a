import { reportFailure } from "./output/failure.js";
import { createProgram } from "./program.js";

// A reader such as `head` may leave early. The command still finishes what it began.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") reportFailure(error);
});
// There is nowhere to report this one, and a server whose terminal has gone must still save.
process.stderr.on("error", () => undefined);

createProgram(process.argv[2]).parseAsync().catch(reportFailure);
