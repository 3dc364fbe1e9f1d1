#!/bin/sh
# Puts a Python for Windows and unriddle's dependencies in the folder $1, for tests/test_windows.py.
# It needs micromamba, uv and Wine (on Debian: apt install wine wine64).
set -eu
root=$(CDPATH= cd -- "$(dirname -- "$0")/.." && pwd -P)
mkdir -p "$1"
cd "$1"
export WINEPREFIX="$PWD/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe="

if [ ! -e ready ]; then
    rm -rf python venv
    micromamba create --yes --quiet --prefix "$PWD/python" --platform win-64 --override-channels -c conda-forge python=3.12
    # `lib` has pip in the layout of Linux, and would hide `Lib`. Wine's WMI hangs Python's `platform` module.
    rm -rf python/lib python/DLLs/_wmi.pyd
    wine winecfg -v win10 2>&1 </dev/null | cat
    # Under Wine, Python needs pipes for its standard streams.
    true | wine python/python.exe -m venv venv 2>&1 | cat
    test -e venv/Scripts/pip.exe
    touch ready
fi
uv pip install --quiet --python-platform x86_64-pc-windows-msvc --python-version 3.12 --only-binary :all: \
    --target venv/Lib/site-packages -r "$root/pyproject.toml" -c "$root/requirements.txt" hatchling pytest
# Wine 8 lacks CopyFile2, and shutil does without it.
echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' >venv/Lib/site-packages/wine.pth
