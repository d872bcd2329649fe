"""`compile`: machine code for this processor, made ahead of its use."""

import os

from fastchain.api.pipeline import uses_files
from fastchain.errors import FastchainError
from fastchain.jit import cache, sources
from fastchain.jit.compile_workers import compile_modules
from fastchain.scales.lookup import LadderSources, load
from fastchain.scales.scale import Scale
from fastchain.system.messages import say
from fastchain.system.resources import thread_count


@uses_files
def compile_kernels(ladder: LadderSources | None = None, *, threads: int | None = None) -> None:
    """Compile every kernel for this processor into the cache, unless it is there already.

    `ladder` names one ladder file or several, whose own finders are compiled too. Raise
    FastchainError if the cache cannot be written.
    """
    threads = thread_count(threads)
    if not sources.are_present():
        raise FastchainError("cannot compile: this application does not hold fastchain's .py files")
    ladders = [ladder] if isinstance(ladder, str | os.PathLike | Scale) else ladder or []
    finders = [finder for each in ladders for finder in load(each).driver.finders]
    modules = {*sources.kernel_modules(), *(finder.rpartition(":")[0] for finder in finders)}
    if missing := [module for module in modules if not cache.read(cache.file_name(module))]:
        compile_modules(missing, threads, must_store=True)
    say(f"all {len(modules)} modules of kernels are in the cache")
