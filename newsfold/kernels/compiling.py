"""Turns a kernel into machine code. numba does it, so installing needs no compiler.

This is a program of its own, which reads a pickled `Job` and writes an object file. Its settings
thus leave a user's own numba alone, and its memory is given back.
"""

import gc
import pickle
import sys
from importlib import import_module
from typing import Any

import numba
from llvmlite import binding as llvm
from llvmlite import ir
from numba.extending import intrinsic, overload, register_jitable

from newsfold.kernels import prefetch
from newsfold.kernels.machine_code import ENTRY, Job, target_machine, used_by

# A kernel makes no array, so it needs no runtime, and none is called as a Python function.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> tuple[Any, Any]:
    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        items = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(items, [values[1]]), ir.IntType(8).as_pointer())
        # For reading, into every level of the cache, as data.
        arguments = [address, *map(ir.IntType(32), (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), arguments)
        return context.get_dummy_value()

    return numba.void(array, numba.int64), emit


@overload(prefetch, jit_options=OPTIONS, strict=False)
def _compiled_prefetch(array: Any, index: Any) -> Any:
    return lambda array, index: _prefetch(array, index)


def object_code(job: Job) -> bytes:
    function = getattr(import_module(job.module), job.name).function
    for each in used_by(function):
        register_jitable(**OPTIONS)(each)
    signature = numba.int64(*map(numba.typeof, job.arguments))
    compiled = numba.njit(signature, no_cpython_wrapper=True, **OPTIONS)(function)
    module = llvm.parse_assembly(compiled.inspect_llvm(signature.args))
    kernel = module.get_function(compiled.overloads[signature.args].fndesc.mangled_name)
    module.link_in(llvm.parse_assembly(_entry_calling(kernel)))
    machine = target_machine()
    _optimise(module, machine)
    return bytes(machine.emit_object(module))


def _entry_calling(kernel: llvm.ValueRef) -> str:
    """A function that takes a block of 64-bit words, and calls the kernel with them."""
    types = [str(argument.type) for argument in kernel.arguments]
    loads = "\n".join(
        f"%at{n} = getelementptr i64, ptr %block, i64 {n}\n%word{n} = load {kind}, ptr %at{n}"
        for n, kind in enumerate(types)
    )
    words = ", ".join(f"{kind} %word{n}" for n, kind in enumerate(types))
    return f"""
        declare i32 @"{kernel.name}"({", ".join(types)})
        define i32 @{ENTRY}(ptr %block) {{
            {loads}
            %status = call i32 @"{kernel.name}"({words})
            ret i32 %status
        }}"""


def _optimise(module: llvm.ModuleRef, machine: llvm.TargetMachine) -> None:
    for function in module.functions:
        if not function.is_declaration and function.name != ENTRY:
            function.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)


if __name__ == "__main__":
    gc.disable()
    # Nothing is run here, so numba's own machine code for each inner kernel would be wasted.
    llvm.ExecutionEngine.finalize_object = lambda _: None
    sys.stdout.buffer.write(object_code(pickle.load(sys.stdin.buffer)))
