import { reportFailure } from "./output/failure.js";
import { createProgram } from "./program.js";

// A reader such as `head` may leave early. The command still finishes what it began.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

createProgram(process.argv[2]).parseAsync().catch(reportFailure);
