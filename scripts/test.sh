#!/usr/bin/env bash
# Runs every test: Rust, then Python in an environment of its own under .venv.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo test --locked # This also builds the program, which the Python tests compare with.

. scripts/environment.sh test
maturin develop --locked --quiet
SPARSEFIELD_PROGRAM="${CARGO_TARGET_DIR:-$PWD/target}/debug/sparsefield" pytest
