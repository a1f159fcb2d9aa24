#!/usr/bin/env bash
# Checks the loaders on real files from public repositories, which are kept outside this one.
# Usage: check-corpus.sh [FOLDER], whose README.md has a table with the whole cases of each extract.
set -euo pipefail
cd "$(dirname "$0")/.."
corpus=$(realpath -m "${1:-../shared/corpus}")
if [[ ! -d $corpus ]]; then
  echo "no corpus beside the checkout, so its checks are left out"
  exit 0
fi
cargo build --quiet
PATH=$PWD/target/debug:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect() {
  [[ $2 == "$3" ]] || {
    echo "$1: expected $2, got $3" >&2
    exit 1
  }
  echo "ok $1: $3"
}

exit_code() {
  "$@" >"$scratch/log" 2>&1 && echo 0 || echo $?
}

cp -r "$corpus/usaco" "$scratch/usaco"
cat >"$scratch/usaco/judge.yaml" <<'YAML'
pairs:
  - {input: '**/data_files/*.in', expected: '**/data_solutions/*.out'}
  - {input: '**/data_files/I.*', expected: '**/data_solutions/O.*'}
YAML

extracts=0
while read -r name whole; do
  folder=$corpus/$name
  [[ $name == usaco ]] && folder=$scratch/usaco
  found=$(katajudge list --json "$folder" | jq '[.cases[] | select(.has_input and .has_expected)] | length')
  expect "whole cases in $name" "$whole" "$found"
  extracts=$((extracts + 1))
done < <(awk -F ' *[|] *' '$3 ~ /^[0-9]+$/ { print $2, $3 }' "$corpus/README.md")
((extracts > 0))

knight=(katajudge run "$corpus/cg-cgtest" -k where-was-this-knight --no-reports --color always)
expect "the official knight-move tests" 0 "$(exit_code "${knight[@]}" -s builtin:knight-move)"
grep -q "6 accepted" "$scratch/log"
expect "a wrong solution on them" 1 "$(exit_code "${knight[@]}" -- echo a1-a2)"
grep -q $'\e\\[31m+ actual' "$scratch/log"

vectors=0
for vector in "$corpus"/kattis-default-validator/tests/*/*/; do
  package=$scratch/$(basename "$vector")
  mkdir -p "$package/data/secret"
  cp "$vector/judge.ans" "$package/data/secret/1.ans"
  echo input >"$package/data/secret/1.in"
  flags=
  [[ ! -f $vector/args.txt ]] || flags=$(xargs <"$vector/args.txt")
  echo "validator_flags: $flags" >"$package/problem.yaml"
  code=$(exit_code katajudge run "$package" --no-reports -- cat "$vector/user.out")
  expect "Kattis vector $(basename "$vector")" "$(tr -dc 0-9 <"$vector/expected_exit_code.txt")" $((42 + code))
  vectors=$((vectors + 1))
done
expect "Kattis vectors" 16 $vectors
