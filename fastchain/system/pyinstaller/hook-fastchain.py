"""What PyInstaller must put into an application that uses fastchain."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# Most modules are named by strings. The data are the ladders, templates and machine code, and
# numba's version is part of the cache's keys.
hiddenimports = collect_submodules("fastchain", lambda name: ".pyinstaller" not in name)
datas = collect_data_files("fastchain") + copy_metadata("numba")
module_collection_mode = "pyz+py"  # kernels are compiled from their sources, and described by them
