#!/bin/sh
# Puts Debian 12's Python for aarch64 and unriddle's dependencies in the folder $1, for tests/test_arm.py.
# It needs apt and uv, and changes nothing outside that folder.
set -eu
root=$(CDPATH= cd -- "$(dirname -- "$0")/.." && pwd -P)
mkdir -p "$1"
cd "$1"

apt_for_arm() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true \
        -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" -o Dir::Cache="$PWD/apt" "$@"
}

if [ ! -e ready ]; then
    mkdir -p apt/lists/partial apt/archives/partial
    touch apt/status
    apt_for_arm update
    apt_for_arm install --download-only --no-install-recommends python3.11 libstdc++6
    for package in apt/archives/*.deb; do
        dpkg-deb --extract "$package" .
    done
    rm -r apt
    touch ready
fi
uv pip install --quiet --python-platform aarch64-manylinux_2_36 --python-version 3.11 --only-binary :all: \
    --target packages -r "$root/pyproject.toml" -c "$root/requirements.txt" hypothesis pytest
