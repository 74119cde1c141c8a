#!/usr/bin/env bash
# Usage: package_test.sh BUILD_FOLDER COMPILER_FLAGS
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" >/dev/null
cmake -S "$(dirname "$0")/../examples" -B "$work/build" -G Ninja \
  -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_C_FLAGS="$2" -DCMAKE_CXX_FLAGS="$2"
cmake --build "$work/build"
ctest --test-dir "$work/build" --output-on-failure --no-tests=error
[[ ! -e $1/bin/krylite ]] || "$work/prefix/bin/krylite" solve poisson3d:10
