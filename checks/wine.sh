#!/usr/bin/env bash
# Runs the tests on Python for Windows under Wine.
# Needs wine (64-bit), micromamba and pip. Usage: checks/wine.sh FOLDER [pytest's arguments, such as tests/io]
# FOLDER keeps Python, Wine's drive and the compiled kernels for the next time.
set -euo pipefail
mkdir -p "${1:?name a folder for Python and Wine}"
home=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

export WINEPREFIX=$home/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree=;mshtml=;ucrtbase=n,b' # numpy needs Microsoft's C library
export PYTHONPATH=Z:$PWD FASTCHAIN_CACHE_DIR=Z:$home/kernels PYTHONPYCACHEPREFIX=Z:$home/bytecode

if [ ! -e "$home/ready" ]; then
  micromamba create -q -y -p "$home/python" -c conda-forge --platform win-64 python=3.12
  # pip takes markers from the system it runs on, so the two packages for Windows are named.
  # Left out: python-calamine, which does not load under Wine, and Dask.
  PYTHONPYCACHEPREFIX='' python3 - >"$home/requirements.txt" <<'END'
import tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
wanted = [*project["dependencies"], *project["optional-dependencies"]["test"], "colorama", "tzdata"]
print(*(name for name in wanted if not name.startswith(("python-calamine", "dask"))), sep="\n")
END
  PYTHONPYCACHEPREFIX='' python3 -m pip install -q --platform win_amd64 --python-version 3.12 \
    --only-binary=:all: --target "$home/python/Lib/site-packages" -r "$home/requirements.txt"
  rm "$home/python/DLLs/_wmi.pyd" # Wine never answers its queries
  wine winecfg -v win10
  touch "$home/ready"
fi

wine cmd /c exit </dev/null >/dev/null 2>&1 # Wine's services would otherwise keep the pipe open
# Python needs pipes for its standard streams.
: | wine "$home/python/python.exe" -m pytest -q -rfEs -n auto -p no:cacheprovider \
  --ignore tests/engine/test_cluster.py "$@" 2>&1 | cat
