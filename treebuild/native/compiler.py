"""Links every entry into one object file, and prints it in hexadecimal on a marked line.

Its arguments are the sources, such as `matrix/kernels`. `--assembly` prints the assembly instead.
"""

import importlib
import os
import sys
import threading
from contextlib import suppress

import numba
import psutil
from llvmlite import binding

from treebuild.native.language import ENTRIES, INLINED, OPTIONS
from treebuild.native.library import CODE_MARK, PACKAGE, target_machine


def linked_module(sources: list[str]) -> binding.ModuleRef:
    """All the entries. Calls between them, which numba leaves open, are joined here."""
    for source in sources:
        name = f"treebuild.{source.replace('/', '.')}"
        importlib.import_module(name)
        for path in sorted((PACKAGE / source).glob("[!_]*.py")):
            importlib.import_module(f"{name}.{path.stem}")
    modules = []
    for symbol, (function, signature) in ENTRIES.items():
        compiled = numba.cfunc(signature, **OPTIONS)(function)
        # Numba keeps a function apart from its C wrapper, which would make two calls of each.
        module = binding.parse_assembly(compiled.inspect_llvm().replace("noinline", "alwaysinline"))
        wrapper = module.get_function(compiled.native_name)
        wrapper.name = symbol
        if symbol in INLINED:
            wrapper.add_function_attribute("alwaysinline")
        modules.append(module)
    whole = modules[0]
    for module in modules[1:]:
        whole.link_in(module)
    for value in [*whole.functions, *whole.global_variables]:
        if not value.is_declaration and value.name not in ENTRIES:
            value.linkage = "internal"
    return whole


def end_with(caller: int) -> None:
    """Nobody wants the code once the caller is gone, however it was killed."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(caller).wait()
    os._exit(1)


def main() -> None:
    if caller := os.environ.get("TREEBUILD_CALLER"):
        threading.Thread(target=end_with, args=[int(caller)], daemon=True).start()
    machine = target_machine()
    module = linked_module([word for word in sys.argv[1:] if word != "--assembly"])
    # The kernels make their own vectors, and their other loops are too short to gain by these.
    tuning = binding.create_pipeline_tuning_options(3)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_interleaving = False
    binding.set_option("", "-unroll-runtime=false")
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    # Numba's error paths call into its runtime, and vanish unless some kernel can raise.
    outside = [
        function.name
        for function in module.functions
        if function.is_declaration and not function.name.startswith("llvm.")
    ]
    if outside:
        sys.exit(f"The kernels need functions from outside: {', '.join(outside)}")
    if "--assembly" in sys.argv:
        sys.stdout.write(machine.emit_assembly(module))
    else:
        sys.stdout.write(f"{CODE_MARK}{machine.emit_object(module).hex()}\n")


if __name__ == "__main__":
    main()
