#!/usr/bin/env bash
# Builds for Windows, and runs tests/portable under Wine with Python, Node and C solutions.
# For Debian, with micromamba. Its arguments go to the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/tools

declare -A not_shown=(
  [limits::a_busy_loop_is_stopped_by_its_cpu_time]="Wine gives a job no CPU time"
)

if ! command -v wine >/dev/null || ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
  ci/apt-install.sh wine wine64 gcc-mingw-w64-x86-64-win32
fi
ci/install/targets.sh
[[ -d $tools/windows ]] || CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --platform win-64 \
  --prefix "$tools/windows" --channel conda-forge python=3.11 nodejs m2w64-gcc

export WINEPREFIX=$tools/wine WINEDEBUG=-all
export WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=d;winedbg.exe=d"
windows=Z:${tools//\//\\}\\windows
export WINEPATH="$windows;$windows\\Library\\bin;$windows\\Library\\mingw-w64\\bin"
if [[ ! -d $WINEPREFIX ]]; then
  wineboot --init
  wine winecfg -v win10
  x86_64-w64-mingw32-gcc -shared ci/wine/random.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
fi

skips=()
for test in "${!not_shown[@]}"; do
  skips+=(--skip "$test")
done
# No ready standard library for MinGW is packaged, so Cargo builds one.
PATH=$tools/cross/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
  KATAJUDGE_TEST_EVERYTHING=1 cargo test --locked -Zbuild-std --target x86_64-pc-windows-gnu \
  --target-dir target/cross --test portable -- --include-ignored "${skips[@]}" "$@" </dev/null 2>&1 | cat
for test in "${!not_shown[@]}"; do
  echo "not shown: $test (${not_shown[$test]})"
done
