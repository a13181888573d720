# Copy to .github/workflows/rainbench.yml, and name your GPU runners below. docs/gating.md explains it.
name: rainbench

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  RAINBENCH: dist/bin/rainbench

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    outputs:
      runners: '["gpu-a", "gpu-b"]'  # labels of self-hosted runners: one model of GPU and one driver each
    steps:
      # Without git the checkout has no commit for the results to name.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ci/pipeline/build dist.tar.gz
      - uses: actions/upload-artifact@v4
        with: {name: dist, path: dist.tar.gz}

  lavapipe:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: dist}
      - run: apt-get update && apt-get install -y --no-install-recommends mesa-vulkan-drivers
      - run: tar -xzf dist.tar.gz && ci/pipeline/conform lavapipe
      - if: ${{ !cancelled() }}
        run: cat lavapipe/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: lavapipe, path: lavapipe}

  gpu:
    needs: build
    # A fork's code does not run on your own machines.
    if: ${{ github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository }}
    strategy:
      fail-fast: false
      matrix:
        runner: ${{ fromJSON(needs.build.outputs.runners) }}
        shard: [1/2, 2/2]
    runs-on: [self-hosted, "${{ matrix.runner }}"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: dist}
      - run: tar -xzf dist.tar.gz && ci/pipeline/shard results "$RUNNER" "$SHARD" --require-gpu
        env:
          RUNNER: ${{ matrix.runner }}
          SHARD: ${{ matrix.shard }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: "results-${{ strategy.job-index }}", path: results, overwrite: true}

  judge:
    needs: [build, gpu]
    if: ${{ !cancelled() && needs.gpu.result != 'skipped' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: dist}
      - uses: actions/download-artifact@v4
        with: {pattern: results-*, path: results, merge-multiple: true}
      - uses: actions/cache/restore@v4
        with:
          path: baselines
          key: baselines-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: baselines-
      - run: |
          tar -xzf dist.tar.gz
          read -ra runners <<< "$RUNNERS"
          ci/pipeline/judge results baselines verdict "${runners[@]}" -- --threshold 5%
        env:
          RUNNERS: ${{ join(fromJSON(needs.build.outputs.runners), ' ') }}
          UPDATE_BASELINES: ${{ github.event_name == 'push' }}
      - if: ${{ !cancelled() }}
        run: cat verdict/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: verdict, path: verdict, overwrite: true}
      - if: ${{ !cancelled() && github.event_name == 'push' }}
        uses: actions/cache/save@v4
        with:
          path: baselines
          key: baselines-${{ github.run_id }}-${{ github.run_attempt }}
