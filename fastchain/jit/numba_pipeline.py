"""A numba pipeline that stops at unlinked LLVM code, which `compiler.py` then links and optimises.

Left to itself, numba links every callee into every kernel and turns each into machine code, which
here would never run. Without that and the passes that we do not need, a first run takes a quarter
less time.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import ir, typed_passes, untyped_passes
from numba.core.cgutils import normalize_ir_text
from numba.core.codegen import CodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager

from fastchain.jit.views import Pointer

_NEEDED_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class UnlinkedLibrary(CodeLibrary):
    """One function's LLVM code, and the libraries of the functions that it calls."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.module = llvm.parse_assembly("")
        self.callees: dict[CodeLibrary, None] = {}
        self.reach = 0  # the furthest end of a field that the function names, in any record

    def add_ir_module(self, ir_module: Any) -> None:
        self.module.link_in(llvm.parse_assembly(normalize_ir_text(str(ir_module))))

    def add_linking_library(self, library: CodeLibrary) -> None:
        self.callees[library] = None

    def finalize(self) -> None:
        """Do nothing, since `compiler.py` links and optimises later."""

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def get_function(self, name: str) -> Any:
        return self.module.get_function(name)

    def get_llvm_str(self) -> str:
        return str(self.module)

    get_asm_str = get_llvm_str

    def _get_module_for_linking(self) -> Any:
        """Return linked LLVM code, for when an ordinary `njit` function calls this kernel."""
        whole = linked([self])
        for function in whole.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return whole


def _with_callees(roots: Iterable[UnlinkedLibrary]) -> list[CodeLibrary]:
    libraries = list(roots)
    for library in libraries:  # the list grows as it is read
        if isinstance(library, UnlinkedLibrary):
            libraries += [callee for callee in library.callees if callee not in libraries]
    return libraries


def reach_of(roots: Iterable[UnlinkedLibrary]) -> int:
    """Return how far into a record some functions, and all that they call, can read or write."""
    kernels = (each for each in _with_callees(roots) if isinstance(each, UnlinkedLibrary))
    return max((each.reach for each in kernels), default=0)


def _field_ends(state: Any) -> Iterator[int]:
    """Yield the byte at which each field ends that a typed function reads or writes."""
    for block in state.func_ir.blocks.values():
        named = [(each.value, each.attr) for each in block.find_exprs("getattr")]
        named += [(each.target, each.attr) for each in block.find_insts(ir.SetAttr)]
        for variable, field in named:
            if isinstance(view := state.typemap[variable.name], Pointer):
                member, offset = (view.layout.fields or {})[field]
                yield offset + member.size


def linked(roots: Iterable[UnlinkedLibrary]) -> Any:
    """Link some functions, and all that they call, into one LLVM module."""
    whole = llvm.parse_assembly("")
    for library in _with_callees(roots):
        if isinstance(library, UnlinkedLibrary):
            whole.link_in(library.module, preserve=True)
        else:
            whole.link_in(library._get_module_for_linking(), preserve=True)  # noqa: SLF001
    return whole


class UnlinkedPipeline(Compiler):
    """A numba compiler whose output is an UnlinkedLibrary."""

    def define_pipelines(self) -> list[PassManager]:
        """Return all of numba's passes for a user's kernel, and only the needed ones for ours."""
        if not self.state.func_id.modname.startswith("fastchain."):
            return super().define_pipelines()
        passes = PassManager("kernel")
        for needed in _NEEDED_PASSES:
            passes.add_pass(needed)
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        library = self.state.library = UnlinkedLibrary(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        result = super().compile_extra(function)
        library.reach = max(_field_ends(self.state), default=0)
        context.insert_user_function(library, result.fndesc, [library])  # how callers find it
        return result._replace(entry_point=library)
