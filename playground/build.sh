#!/usr/bin/env bash
# Writes the site to playground/dist. It needs Rust and npm. If this Rust cannot be given the WebAssembly target, another
# comes from conda-forge, by micromamba.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "build.sh: $*" >&2
    exit 2
}

command -v cargo >/dev/null || fail "install Rust, and run this again"
command -v npm >/dev/null || fail "install Node.js 20 or later with npm, and run this again"
work=${CARGO_TARGET_DIR:-$PWD/target}
target=wasm32-unknown-unknown
tools=$PATH
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    spare=$work/rust-wasm
    if [ -x "$spare/bin/cargo" ] || ! rustup target add $target; then
        command -v micromamba >/dev/null || fail "add the target $target to Rust, or install micromamba, and run this again"
        [ -x "$spare/bin/cargo" ] ||
            micromamba create --yes --quiet --prefix "$spare" --channel conda-forge rust=1.96.0 rust-std-$target=1.96.0
        tools=$spare/bin:$PATH
    fi
fi

# The stack is as deep as that of a native thread. The paths of this machine stay out of the panic messages.
CARGO_ENCODED_RUSTFLAGS=$(printf '%s\037' -Ctarget-feature=+simd128 "--remap-path-prefix=$HOME=~")-Clink-arg=-zstack-size=8388608 \
    PATH=$tools cargo rustc --locked --package grundy-playground --crate-type cdylib --profile web --target $target \
    --target-dir "$work/playground"
cargo run --quiet --locked --manifest-path playground/.bindgen/Cargo.toml --target-dir "$work/bindgen" -- \
    "$work/playground/$target/web/grundy_playground.wasm" playground/generated

cd playground
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts
node bundle.js
