#!/usr/bin/env bash
# Runs tests on Python for Linux on ARM under QEMU. Only those work that start no other process.
# Needs qemu-aarch64, micromamba and pip. Usage: checks/qemu.sh FOLDER [pytest's arguments]
# FOLDER keeps Python and the compiled kernels for the next time.
set -euo pipefail
mkdir -p "${1:?name a folder for Python}"
home=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

if [ ! -e "$home/ready" ]; then
  CONDA_OVERRIDE_GLIBC=2.28 micromamba create -q -y -p "$home/python" -c conda-forge \
    --platform linux-aarch64 --no-pyc python=3.12 'sysroot_linux-aarch64>=2.28' libstdcxx
  python3 - >"$home/requirements.txt" <<'END'
import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], "pytest", sep="\n")
END
  python3 -m pip install -q --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    --python-version 3.12 --only-binary=:all: --target "$home/python/lib/python3.12/site-packages" \
    -r "$home/requirements.txt"
  touch "$home/ready"
fi

# The Cortex-A53 has no more than every 64-bit ARM processor has.
FASTCHAIN_CACHE_DIR=$home/kernels qemu-aarch64 -cpu cortex-a53 \
  -L "$home/python/aarch64-conda-linux-gnu/sysroot" -E "LD_LIBRARY_PATH=$home/python/lib" \
  "$home/python/bin/python3.12" -m pytest -q -p no:cacheprovider "$@"
