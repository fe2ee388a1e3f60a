import { format } from "node:util";
import { vi } from "vitest";
import { reportFailure } from "../src/output/failure.js";
import { createProgram } from "../src/program.js";

/** Changes the variables one by one, since `os.homedir()` would not see a new object. */
function setEnvironment(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined) process.env[name] = value;
  }
}

/**
 * Runs a command line from the CLI's sources, as `src/nagi.ts` does. The command borrows this
 * process's arguments, environment, directory and output, so only one may run at a time.
 */
export async function runInProcess(argv: string[], env, cwd: string) {
  const own = { argv: process.argv, env: { ...process.env }, cwd: process.cwd() };
  const output = { stdout: "", stderr: "" };
  const print = (stream) => (text) => {
    output[stream] += text;
    return true;
  };
  const spies = [
    vi.spyOn(process.stdout, "write").mockImplementation(print("stdout")),
    vi.spyOn(process.stderr, "write").mockImplementation(print("stderr")),
    vi.spyOn(console, "log").mockImplementation((...all) => print("stdout")(`${format(...all)}\n`)),
  ];
  try {
    process.argv = argv;
    setEnvironment(env);
    process.chdir(cwd);
    await createProgram(argv[2]).parseAsync(argv).catch(reportFailure);
    return { code: Number(process.exitCode ?? 0), ...output };
  } finally {
    process.exitCode = undefined;
    process.argv = own.argv;
    setEnvironment(own.env);
    process.chdir(own.cwd);
    for (const spy of spies) spy.mockRestore();
  }
}
