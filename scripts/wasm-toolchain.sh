# Source this from the repository's root to get a Rust that can build for WebAssembly: rustup's, or
# if that lacks the target and micromamba is at hand, conda-forge's, installed under target/.
if command -v micromamba >/dev/null && ! rustup target list --installed 2>/dev/null | grep -q wasm32-unknown-unknown; then
    toolchain="$PWD/target/wasm-toolchain"
    [ -x "$toolchain/bin/cargo" ] || micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
        rust=1.94.0 rust-std-wasm32-unknown-unknown=1.94.0
    PATH="$toolchain/bin:$PATH"
else
    rustup target add wasm32-unknown-unknown
fi
