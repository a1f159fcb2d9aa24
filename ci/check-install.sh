#!/usr/bin/env bash
# Installs from the packaged crate and from a Git URL, and judges a new suite with each binary.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# The debug profile and one target folder for both installs save minutes.
check() {
  local root=$outside/$1
  shift
  cargo install --quiet --locked --debug --target-dir "$checkout/target/install" --root "$root" "$@"
  (
    cd "$root"
    export KATAJUDGE_CACHE_DIR=$root/cache
    bin/katajudge init demo
    bin/katajudge run demo
    status=0
    bin/katajudge run demo --quiet -- echo wrong || status=$?
    ((status == 1))
  )
}

cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/katajudge-*.crate -C "$outside"
check packaged --path "$outside"/katajudge-*

# Cargo cannot fetch from a shallow checkout, so the committed files get a repository of their own.
git init --quiet "$outside/repository"
git archive HEAD | tar -x -C "$outside/repository"
git -C "$outside/repository" add --all --force
git -C "$outside/repository" -c user.name=CI -c user.email=ci@localhost commit --quiet --message Copy
check cloned --git "file://$outside/repository" katajudge
