# While there are changesets, this keeps a pull request open that turns them into versions. Merging
# it tags each new version, and attaches the tarballs to a GitHub release. Nothing goes to a
# registry, because the @nagi scope there is not this project's.
name: Release

on:
  push:
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency: release

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - run: pnpm install --frozen-lockfile

      - id: changesets
        uses: changesets/action@v1
        with:
          version: pnpm release:version
          title: Release new versions
          commit: Release new versions
        env:
          GITHUB_TOKEN: ${{ github.token }}

      # The CLI bundles every package, so each release has a new version of it.
      - id: unreleased
        if: steps.changesets.outputs.hasChangesets == 'false'
        run: |
          tag="@nagi/cli@$(node -p 'require("./apps/cli/package.json").version')"
          [ -n "$(git tag --list "$tag")" ] || echo "tag=$tag" >>"$GITHUB_OUTPUT"

      - if: steps.unreleased.outputs.tag
        run: bash .ci/run

      - if: steps.unreleased.outputs.tag
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ steps.unreleased.outputs.tag }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          pnpm changeset tag
          git push origin --tags
          gh release create "$TAG" tarballs/*.tgz --verify-tag --generate-notes
