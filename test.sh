#!/usr/bin/env bash
# Sets up and runs the tests: ./test.sh [setup] [rust] [python] [browser] [playground] [lean].
# With no arguments it runs them all, but `lean` only if Lean 4 is on the PATH.
# It needs Rust, Python 3.11 and Node.js 20, or later ones. Other programs come from apt-get if missing, and Python packages go in .venv.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

fail() {
    echo "test.sh: $*" >&2
    exit 2
}

# Each argument is PROGRAM:PACKAGE, or the same with a file of TeX.
provide() {
    local pair packages=() root=(env)
    for pair in "$@"; do
        { command -v "${pair%:*}" || kpsewhich "${pair%:*}"; } &>/dev/null || packages+=("${pair#*:}")
    done
    [ ${#packages[@]} -gt 0 ] || return 0
    command -v apt-get >/dev/null || fail "install ${packages[*]}, and run this again"
    [ "$(id -u)" = 0 ] || root=(sudo env)
    echo "test.sh: installing ${packages[*]}" >&2
    "${root[@]}" apt-get update -qq
    "${root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
}

environment() {
    cmp -s pyproject.toml .venv/pyproject.toml && return
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "python3 must be 3.11 or later"
    python3 -m venv .venv
    .venv/bin/python -m pip install --quiet 'pip>=25.1'
    .venv/bin/python -m pip install --quiet --group test
    echo "$PWD/python" >"$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/grundy.pth"
    cp pyproject.toml .venv/
}

# One build serves the Rust tests, the program and the Python module. maturin would choose other features for the
# dependencies, and so compile everything a second time.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target} PYO3_BUILD_EXTENSION_MODULE=1 PYO3_NO_PYTHON=1
workspace=(--workspace --locked --features grundy-python/bindings)

build() {
    cargo build "${workspace[@]}" --all-targets
    local module=$CARGO_TARGET_DIR/debug/lib_native.so
    [ "$(uname)" != Darwin ] || module=${module%.so}.dylib
    # `install` makes a new file, which spares any process that has the old one mapped.
    install "$module" python/grundy/_native.abi3.so
}

if [ $# = 0 ]; then
    set -- rust python browser playground
    if command -v lean >/dev/null; then
        set -- "$@" lean
    else
        trap 'echo "test.sh: the Lean tests were left out, as lean is not on the PATH; see docs/lean.md" >&2' EXIT
    fi
fi
for part in "$@"; do
    [[ $part =~ ^(setup|rust|python|browser|playground|lean)$ ]] ||
        fail "unknown part '$part'; choose from setup, rust, python, browser, playground and lean"
    [ "$part" != lean ] || command -v lean >/dev/null || fail "install Lean 4 as docs/lean.md says, and run this again"
done
command -v cargo >/dev/null || fail "install Rust, and run this again"
provide cc:gcc chromium:chromium z3:z3 dot:graphviz pdftotext:poppler-utils pdflatex:texlive-latex-base \
    tikz.sty:texlive-pictures firefox:firefox-esr npm:npm
environment

failed=()
for part in "$@"; do
    [ "$part" != setup ] || continue
    build
    case $part in
    rust) cargo test "${workspace[@]}" --no-fail-fast || failed+=("$part") ;;
    playground) playground/build.sh && node --test --test-concurrency=2 playground/tests/*.test.js || failed+=("$part") ;;
    lean) cargo test "${workspace[@]}" --test lean -- --ignored || failed+=("$part") ;;
    *) .venv/bin/python -m pytest "tests/$part" || failed+=("$part") ;;
    esac
done
[ ${#failed[@]} = 0 ] || {
    echo "test.sh: failed: ${failed[*]}" >&2
    exit 1
}
