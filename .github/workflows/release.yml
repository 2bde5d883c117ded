# Builds the binaries for a version tag and attaches them to a draft release.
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
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --profile dist --locked --target "$TARGET"
      - name: Check that it starts, and has the tag's version
        if: matrix.target != 'x86_64-apple-darwin'
        run: test "$("target/$TARGET/dist/sitetools" --version)" = "sitetools ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          name="sitetools-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" packed
          cp README.md LICENSE "$name"
          cargo +stable vendor --locked --quiet vendor > /dev/null
          find vendor -maxdepth 2 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
            -exec tail -n +1 {} + > "$name/THIRD-PARTY-LICENSES"
          if [[ $TARGET == *windows* ]]; then
            cp "target/$TARGET/dist/sitetools.exe" "$name"
            7z a "packed/$name.zip" "$name"
          else
            cp "target/$TARGET/dist/sitetools" "$name"
            tar -czf "packed/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: packed/*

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
