#!/usr/bin/env bash
# Runs docs/tutorial.md and docs/publishing.md outside the checkout, and then the server they make.
# With --archives, the command is installed from the archives of `cargo package`, not from git.
set -euo pipefail
source tests/tutorials/scratch.sh
here=$root/tests/tutorials

# Installing builds in the shared target folder, over the command that other steps use.
if [[ -e $CARGO_TARGET_DIR/debug/toolcharter ]]; then
  cp -p "$CARGO_TARGET_DIR/debug/toolcharter" "$scratch/own-command"
  trap 'mv -f "$scratch/own-command" "$CARGO_TARGET_DIR/debug/toolcharter"; rm -rf "$scratch"' EXIT
fi

# `cargo install --git` would take these from an earlier run, even one of another revision.
cargo clean --quiet --package toolcharter --package toolcharter-common --package toolcharter-runtime

# The working tree, as a repository of its own. A fixed date gives equal trees one revision.
mkdir "$scratch/clone"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -c | tar -x -C "$scratch/clone"
cd "$scratch/clone"
git init --quiet && git add --all
GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' \
  git -c user.name=ci -c user.email=ci@example.com commit --quiet --message tutorial

if [[ ${1:-} == --archives ]]; then
  export ARCHIVES=$scratch/archives
  cargo package --no-verify --target-dir "$scratch/packaged" -p toolcharter-common -p toolcharter -p toolcharter-runtime
  mkdir "$ARCHIVES"
  for archive in "$scratch"/packaged/package/*.crate; do tar -xzf "$archive" -C "$ARCHIVES"; done
fi

python3 "$here/pages.py" "$here/debug-builds.sh" docs/tutorial.md docs/publishing.md

project=$scratch/text-tools
grep -F "${ARCHIVES:-git = \"file://$scratch/clone\", rev = }" "$project/Cargo.toml"
mcpb=$TOOLCHARTER_TOOLS/node_modules/.bin/mcpb
"$mcpb" unpack "$project"/dist/*.mcpb "$scratch/unpacked"
"$mcpb" validate "$scratch/unpacked/manifest.json"
python3 "$here/installed.py" "$HOME" "$project" "$scratch/unpacked"

# The registry's schema is kept outside the repository; name a copy to check against it.
if [[ -n ${TOOLCHARTER_REGISTRY_SCHEMA:-} ]]; then
  "$TOOLCHARTER_TOOLS/python/bin/python" -W ignore -m jsonschema -i "$project/dist/server.json" "$TOOLCHARTER_REGISTRY_SCHEMA"
  echo "server.json is valid against the registry's schema."
fi
