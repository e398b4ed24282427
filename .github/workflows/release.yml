# Builds the binaries. On a version tag it attaches them to that tag's release, if the tests pass; run by
# hand on a branch, it leaves them as the run's artifacts.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    name: ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        # Every runner is of its target's architecture, so every binary is run before it is packed.
        # Linux builds in a container for its older glibc (2.28), since clusters lag the runners.
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { target: aarch64-apple-darwin, runner: macos-26 }
          - { target: x86_64-apple-darwin, runner: macos-26-intel }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, suffix: .exe, features: static-dxc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      RUSTUP_TOOLCHAIN: stable
      TARGET: ${{ matrix.target }}
      FEATURES: ${{ matrix.features }}
      DFMAP: target/${{ matrix.target }}/release/dfmap${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install rustup, which the container lacks
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"

      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
          cargo build --release --locked --target "$TARGET" --features "$FEATURES"

      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: |
          version=$("$DFMAP" --version)
          if [[ $version != "dfmap ${GITHUB_REF_NAME#v}" ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the binary is $version"
            exit 1
          fi

      - name: Smoke-test
        run: |
          "$DFMAP" scan round5 --rect -256,-256,256,256 --kernel cpu -o smoke.dfmap --format json | tee smoke.json
          grep -q '"cells":262144,"planets":27,' smoke.json
          "$DFMAP" verify smoke.dfmap --rescan --kernel portable
          "$DFMAP" render smoke.dfmap -o smoke.png
          test -s smoke.png

      - name: Check that the Windows binary carries its C runtime and DXC
        if: runner.os == 'Windows'
        env:
          WGPU_BACKEND: dx12
          # With this, a binary that lacks DXC has no adapter.
          WGPU_DX12_COMPILER: staticdxc
        run: |
          if grep -aioE '(vcruntime|msvcp)140[_0-9]*\.dll' "$DFMAP"; then
            echo "::error::The binary needs the Visual C++ runtime"
            exit 1
          fi
          echo "The rates below are of WARP, Microsoft's software driver. They are not a real GPU's."
          "$DFMAP" bench --kernel gpu | tee bench.txt
          grep -q gpu-narrow bench.txt

      # Cargo.toml gives these names and this layout to cargo-binstall.
      - name: Pack
        run: |
          name=dfmap-$("$DFMAP" --version | cut -d ' ' -f 2)-$TARGET
          mkdir "$name" dist
          cp "$DFMAP" README.md LICENSE "$name"
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Check that cargo-binstall can find this release
        run: |
          line="repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\""
          if ! grep -qixF "$line" Cargo.toml; then
            echo "::warning file=Cargo.toml::cargo-binstall will compile dfmap until [package] has: $line"
          fi

      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true

      - name: Attach the archives to the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum dfmap-* >SHA256SUMS
          if gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" dfmap-* SHA256SUMS --clobber
          else
            gh release create "$GITHUB_REF_NAME" dfmap-* SHA256SUMS --verify-tag --generate-notes
          fi
