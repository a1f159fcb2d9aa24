#!/usr/bin/env bash
# Judges cases/ against the committed baseline, with and without the sandbox.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo run --quiet -- run cases --baseline reports/baseline.json --sandbox
cargo run --quiet -- run cases --baseline reports/baseline.json
