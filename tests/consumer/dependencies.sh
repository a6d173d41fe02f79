#!/usr/bin/env bash
# Usage: dependencies.sh BUILD
# Checks how the sources, and an installed copy of BUILD, find Abseil and Highway or say which is
# missing.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() { cat log && echo "failed: $*" && exit 1; }

# configure METHOD HIDDEN_PACKAGE [OPTION...]
configure() {
  cmake -S "$here/host" -B host "-DMETHOD=$1" "-DLOCATION=$here/../.." "-DCMAKE_PREFIX_PATH=$work/prefix" \
    -U 'CMAKE_DISABLE_FIND_PACKAGE_*' -U highway_DIR "-DCMAKE_DISABLE_FIND_PACKAGE_$2=ON" "${@:3}" >log 2>&1
}

# says_missing METHOD HIDDEN_PACKAGE DEBIAN_PACKAGE
says_missing() {
  if configure "$1" "$2" -DCMAKE_DISABLE_FIND_PACKAGE_highway=ON; then fail "$1 needs no $2"; fi
  grep -q "$3" log || fail "$1 does not name $3"
}

cmake --install "$build" --prefix prefix >log 2>&1 || fail install
if grep -rE --include='*.cmake' --include='*.pc' 'hwy.contrib' prefix; then fail "contrib is linked"; fi

conan=-Dhighway_DIR=$here/conan
says_missing add_subdirectory absl libabsl-dev
says_missing add_subdirectory hwy libhwy-dev
configure add_subdirectory hwy "$conan" || fail "the sources refuse Conan's Highway"

says_missing find_package absl libabsl-dev
# A shared core keeps Highway to itself.
[[ ! -f $build/lib/liblakecurve_core.a ]] || says_missing find_package hwy libhwy-dev
configure find_package hwy "$conan" || fail "the package refuses Conan's Highway"
{ cmake --build host --target uses_c && host/uses_c; } >log 2>&1 || fail "a program does not run"
