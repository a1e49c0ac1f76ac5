# Pushing a tag vVERSION makes a release: see docs/releases.md. Started by hand, it publishes nothing.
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
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: The tag names the version, and the changelog has it
        if: github.event_name == 'push'
        run: |
          version=$(cargo pkgid --locked inarow | sed 's/.*[#@]//')
          test "$GITHUB_REF_NAME" = "v$version"
          grep -qxF "## $version" CHANGELOG.md
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome
      - run: cargo package --locked --workspace

  native:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pipx run 'cibuildwheel>=4.4,<5' --output-dir wheels
      - run: scripts/archive archives wheels/*.whl
      - run: scripts/try-packages wheels/* archives/*
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.os }}
          path: |
            wheels
            archives

  portable:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add wasm32-unknown-unknown
      - run: scripts/npm npm && scripts/try-packages npm/*
      - run: pipx run build --sdist --outdir wheels
      - run: scripts/site site
      - uses: actions/upload-artifact@v4
        with:
          name: packages-portable
          path: |
            npm
            wheels
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  # One job for each place, so that one which fails can be run again alone.
  github:
    if: github.event_name == 'push'
    needs: [check, native, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { pattern: packages-*, merge-multiple: true }
      - run: |
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## / { on = $0 == heading; next } on' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md archives/* wheels/* npm/*
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    needs: github
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: packages-*, merge-multiple: true }
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true

  npm:
    needs: github
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/download-artifact@v5
        with: { name: packages-portable }
      - run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish ./npm/*.tgz
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}

  crates:
    needs: github
    runs-on: ubuntu-latest
    environment: release
    steps:
      - uses: actions/checkout@v5
      - run: cargo publish --locked --workspace
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

  site:
    needs: github
    runs-on: ubuntu-latest
    environment: github-pages
    permissions:
      pages: write
      id-token: write
    steps:
      - uses: actions/deploy-pages@v4
