# Copy to .github/workflows/rainbench.yml in the repository of your shaders, and fill in `env`.
# rainbench's docs/gating.md explains it.
name: rainbench

on:
  pull_request:
  schedule:
    - cron: 17 2 * * *
  workflow_dispatch:

env:
  RAINBENCH: /opt/rainbench/bin/rainbench  # where it is installed on the runner
  PIPELINE: /opt/rainbench/share/rainbench/pipeline
  MANIFESTS: shaders/rain.json  # separated by spaces
  FLAGS: --require-gpu --size 1440p --cache cold
  THRESHOLD: 5%
  ACCEPT: ""  # the commit of the last slow-down that was meant

permissions:
  contents: read

jobs:
  gate:
    # A fork's code does not run on your own machines.
    if: ${{ github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: self-hosted  # add the label of a runner that has a GPU
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 2}
      # The checkout is the pull request merged into its target, which is the first parent.
      - run: |
          read -ra words <<< "$MANIFESTS -- $FLAGS"
          "$PIPELINE/gate" HEAD^1 verdict "${words[@]}" --threshold "$THRESHOLD"
        shell: bash
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: verdict, path: verdict, overwrite: true}

  comment:
    needs: gate
    if: ${{ !cancelled() && needs.gate.result != 'skipped' }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with: {name: verdict, path: verdict}
      - run: gh pr comment "$NUMBER" --body-file verdict/comment.md
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.pull_request.number }}

  nightly:
    if: ${{ github.event_name != 'pull_request' && github.ref_name == (github.event.repository.default_branch || github.ref_name) }}
    runs-on: self-hosted  # the same label
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - run: |
          read -ra words <<< "$FLAGS"
          for manifest in $MANIFESTS; do words+=(--pass "$manifest"); done
          "$PIPELINE/nightly" rainbench-history night "${words[@]}" -- --threshold "$THRESHOLD" ${ACCEPT:+--accept "$ACCEPT"}
        shell: bash
      - if: ${{ !cancelled() }}
        run: cat night/history/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: night, path: night, overwrite: true}
