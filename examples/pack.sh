#!/usr/bin/env bash
# Usage: pack.sh EXAMPLE TARBALL
# Builds and packs an example outside the checkout, where only Nagi's tarballs can be imported.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(cd "$root" && npx -y pnpm@10.34.9 -s kit)
cp -R "$root/examples/$1/." "$work"
mkdir -p "$work/vendor"
cp "$root"/apps/cli/kit/*.tgz "$work/vendor"
(cd "$work" && npm install --prefer-offline --no-audit --no-fund && npm pack)
mv "$work"/*.tgz "$2"
