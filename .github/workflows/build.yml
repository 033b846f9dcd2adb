# Builds a wheel and an executable for each system, runs the demo from both, and keeps them as
# artifacts of the run. It publishes nothing.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: cargo build --release --locked
      - name: Pack the executable, which keeps its permissions
        run: |
          mkdir dist
          tar czf "dist/sparsefield-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE-APACHE LICENSE-MIT \
            -C target/release "sparsefield${{ runner.os == 'Windows' && '.exe' || '' }}"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: auto
      - run: python -m pip install dist/*.whl
      - name: Run the demo outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          sparsefield demo
          "$GITHUB_WORKSPACE/target/release/sparsefield" demo
      - uses: actions/upload-artifact@v4
        with:
          name: sparsefield-${{ runner.os }}-${{ runner.arch }}
          path: dist
