// How `changeset version` words a changelog. Its default adds a line for every commit of a dependency.
exports.getReleaseLine = async ({ summary }) =>
  summary.startsWith("- ") ? summary : `- ${summary.replace(/\n(?=.)/g, "\n  ")}`;

exports.getDependencyReleaseLine = async (_changesets, dependencies) =>
  dependencies.map(({ name, newVersion }) => `- Uses ${name} ${newVersion}.`).join("\n");
