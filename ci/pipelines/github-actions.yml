# Copy to .github/workflows/judge.yml, and set the repository variable KATAJUDGE_GIT to the Git URL
# of katajudge. It judges in three shards and compares with the last run that passed on main.
name: Judge

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "$SOURCE" --root . katajudge
        env:
          SOURCE: ${{ vars.KATAJUDGE_GIT }}
      - uses: actions/upload-artifact@v4
        with:
          name: katajudge
          path: bin/katajudge

  judge:
    needs: install
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: katajudge
          path: ${{ runner.temp }}
      # A shard only records. The report job decides, and it annotates each failure once.
      - name: Judge a shard
        run: |
          chmod +x "$RUNNER_TEMP/katajudge"
          env -u GITHUB_ACTIONS "$RUNNER_TEMP/katajudge" run --quiet --shard "$SHARD" || true
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: reports/katajudge.json
          if-no-files-found: error

  report:
    needs: judge
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
      - name: Fetch the baseline
        run: |
          last=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch main --event push \
            --status success --limit 1 --json databaseId --jq '.[].databaseId')
          if [ -n "$last" ]; then
            gh run download "$last" --name report --dir baseline || echo "The baseline has expired."
          fi
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
      - name: Merge the shards and compare
        run: |
          chmod +x katajudge/katajudge
          baseline=()
          if [ -f baseline/katajudge.json ]; then baseline=(--baseline baseline/katajudge.json); fi
          katajudge/katajudge report shard-*/katajudge.json "${baseline[@]}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports/
