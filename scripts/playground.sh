#!/usr/bin/env bash
# Builds the playground into web/dist and serves it. With `build`, it only builds.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "$#" -gt 1 ] || [ "${1-build}" != build ]; then
    echo "usage: scripts/playground.sh [build]" >&2
    exit 2
fi
if ! command -v npm >/dev/null; then
    echo "The playground needs Node.js 20.19 or later, with npm." >&2
    exit 1
fi

# The generator of the bindings must have the very version of the crate.
version=$(cargo pkgid --locked wasm-bindgen | sed 's/.*@//')
generator="target/wasm-bindgen-$version"
[ -x "$generator/bin/wasm-bindgen" ] ||
    cargo install --locked --debug wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root "$generator"

(
    . scripts/wasm-toolchain.sh
    RUSTFLAGS="-C target-feature=+simd128" cargo build --locked --profile web --package sparsefield-web \
        --target wasm32-unknown-unknown --target-dir target/web
)
"$generator/bin/wasm-bindgen" --target web --remove-name-section --omit-default-module-path --out-dir web/wasm \
    target/web/wasm32-unknown-unknown/web/sparsefield_web.wasm

cd web
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund
npm run build
[ "$#" -eq 1 ] || exec npm run serve
