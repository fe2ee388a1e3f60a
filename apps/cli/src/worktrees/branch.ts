import { CliError } from "../output/failure.js";
import { git, tryGit } from "./git.js";
import type { Repo } from "./repo.js";

/** Git allows a reference by these names, but reads them as an option or as another commit. */
const MISLEADING = /^(-|refs\/|@$|([A-Z_]+_)?HEAD$)|\p{Cc}/u;

/** What a branch that does not exist yet starts from. */
export interface BranchStart {
  /** A commit, or a remote branch by its full name. */
  from: string;
  /** The remote branch that it follows, such as `origin/auth`. */
  upstream?: string;
}

/** From here on, the name is safe as an argument to git. */
export async function checkBranchName(branch: string): Promise<void> {
  // With `--branch`, git would turn `@{-1}` into the name of another branch.
  const valid =
    !MISLEADING.test(branch) &&
    (await tryGit("/", ["check-ref-format", `refs/heads/${branch}`])).ok;
  if (!valid) {
    throw new CliError(
      `${JSON.stringify(branch)} cannot name a branch. Use a name such as fix-login or feature/search.`,
    );
  }
}

/** Where to start the branch; `undefined` if it exists. Nothing is fetched. */
export async function findBranchStart(
  { commonDir, checkout = commonDir }: Repo,
  branch: string,
): Promise<BranchStart | undefined> {
  const exists = async (ref: string): Promise<boolean> =>
    (await tryGit(commonDir, ["show-ref", "--verify", "--quiet", ref])).ok;
  if (await exists(`refs/heads/${branch}`)) return undefined;

  const remotes: string[] = [];
  for (const remote of (await git(commonDir, ["remote"])).split("\n").filter(Boolean)) {
    if (await exists(`refs/remotes/${remote}/${branch}`)) remotes.push(remote);
    else if (branch.startsWith(`${remote}/`) && (await exists(`refs/remotes/${branch}`))) {
      const name = branch.slice(remote.length + 1);
      throw new CliError(`${branch} is a remote branch. Name it without its remote: ${name}`);
    }
  }
  if (remotes.length > 0) {
    const upstream = `${await chooseRemote(commonDir, remotes, branch)}/${branch}`;
    return { from: `refs/remotes/${upstream}`, upstream };
  }

  const head = await tryGit(checkout, ["rev-parse", "--verify", "--quiet", "HEAD^{commit}"]);
  if (head.ok) return { from: head.output };
  throw new CliError(`${checkout} has no commit to start the branch ${branch} from. Commit first.`);
}

/** As `git switch` chooses. */
async function chooseRemote(cwd: string, remotes: string[], branch: string): Promise<string> {
  const [only] = remotes;
  if (only !== undefined && remotes.length === 1) return only;
  const preferred = (await tryGit(cwd, ["config", "checkout.defaultRemote"])).output;
  if (remotes.includes(preferred)) return preferred;
  throw new CliError(
    `The branch ${branch} is on several remotes: ${remotes.join(", ")}. Create it from one with git branch, or set git's checkout.defaultRemote.`,
  );
}
