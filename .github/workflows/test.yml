# Runs the tests on each system, and the shaders through Vulkan, Metal and DirectX.
#
# No runner has a GPU of its own. A pass shows that the shaders compile and are exact, and nothing of their speed.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, backend: vulkan, adapter: "Mesa's software driver" }
          - { runner: ubuntu-24.04-arm, backend: vulkan, adapter: "Mesa's software driver" }
          - { runner: macos-26, backend: metal, adapter: "Apple's paravirtual device" }
          - { runner: windows-2025, backend: dx12, adapter: "WARP, Microsoft's software driver", features: static-dxc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      RUSTUP_TOOLCHAIN: stable
      CARGO_INCREMENTAL: 0
      DFMAP_REQUIRE_GPU: 1
      WGPU_BACKEND: ${{ matrix.backend }}
      FEATURES: ${{ matrix.features }}
      ADAPTER: ${{ matrix.adapter }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update

      - name: Install Mesa
        if: runner.os == 'Linux'
        run: sudo .ci/install mesa-vulkan-drivers

      - name: Build
        id: build
        run: cargo test --locked --features "$FEATURES" --no-run

      - name: Test
        run: cargo test --locked --features "$FEATURES" --no-fail-fast

      # A kernel is timed only once it has given the known answers.
      - name: Run the GPU kernels on ${{ matrix.adapter }}
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          target/debug/dfmap bench --kernel gpu | tee bench.txt
          grep -q gpu-narrow bench.txt
          {
            echo "These rates are of $ADAPTER, in a debug build. **They are not a real GPU's.**"
            echo '```'
            cat bench.txt
            echo '```'
          } >>"$GITHUB_STEP_SUMMARY"

      - name: Scan through FXC, as a Windows build without static-dxc does
        if: runner.os == 'Windows'
        env:
          WGPU_DX12_COMPILER: fxc
          DFMAP_CACHE: fxc-cache
        run: |
          target/debug/dfmap scan round5 --rect -256,-256,256,256 --kernel gpu-narrow -o fxc.dfmap --format json | tee fxc.json
          grep -q '"cells":262144,"planets":27,' fxc.json
          grep -qF '"kernels":["gpu-narrow"]' fxc.json
