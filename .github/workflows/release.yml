# For a version tag, builds an archive, a wheel and npm packages for each platform, and attaches
# them to a draft release. It publishes nothing to a registry.
# Checked with actionlint, but not yet run.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The targets are those of packaging/platforms.mjs. Linux builds in a container, so that the
        # binary needs that glibc, 2.28, whichever the runner has.
        include:
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - target: aarch64-apple-darwin
            runner: macos-latest
          - target: x86_64-apple-darwin
            runner: macos-latest
            is_cross_compiled: true
          - target: x86_64-pc-windows-msvc
            runner: windows-latest
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Put Python and rustup on the container's path
        if: matrix.container
        run: |
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --default-toolchain none
          printf '%s\n' /opt/python/cp313-cp313/bin "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - name: Check that the tag has the crate's version
        run: |
          crate=$(cargo pkgid)
          test "v${crate##*[#@]}" = "$GITHUB_REF_NAME"
      - name: Fetch the browser libraries, for their licences
        run: npm ci --ignore-scripts --no-audit --no-fund
      - name: Compile, and pack for pip and npm
        run: node packaging/build.mjs --profile dist --target "$TARGET" --out packed
      - name: Pack the archive
        run: |
          name="sitetools-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name"
          cp README.md LICENSE packed/THIRD-PARTY-LICENSES "$name"
          if [[ $TARGET == *windows* ]]; then
            cp "target/$TARGET/dist/sitetools.exe" "$name"
            7z a "packed/$name.zip" "$name"
          else
            cp "target/$TARGET/dist/sitetools" "$name"
            tar -czf "packed/$name.tar.gz" "$name"
          fi
      - name: Install the packages and run the demo
        if: runner.os != 'Windows' && !matrix.is_cross_compiled
        run: SITETOOLS_PACKAGES=$PWD/packed node --test tests/slow/{packages,launcher}.test.mjs
      # Those tests need Unix signals and process groups.
      - name: Install the packages and ask for the version
        if: runner.os == 'Windows'
        run: |
          expected="sitetools ${GITHUB_REF_NAME#v}"
          python -m pip install --no-index packed/*.whl
          test "$(python -m sitetools --version)" = "$expected"
          npm install --offline --no-audit --prefix tried ./packed/*.tgz
          test "$(tried/node_modules/.bin/sitetools --version)" = "$expected"
      - name: Keep one copy of npm's launcher, which every job makes
        if: matrix.target != 'x86_64-unknown-linux-gnu'
        run: rm "packed/sitetools-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: packed/sitetools-*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sitetools-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes sitetools-* SHA256SUMS
