"""Run the tests through build/bin/memopt-lit, which says where the tools are."""

import os
import platform
import shutil
import subprocess
import sys

import lit.formats

if "site" not in lit_config.params:
    lit_config.fatal("run the tests with `make check` or build/bin/memopt-lit")
lit_config.load_config(config, lit_config.params["site"])

config.name = "mem-opt"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".ll", ".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

# Our tools, then LLVM 22's under their plain names: clang, opt, FileCheck, not.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_root, "bin"), config.llvm_tools, os.environ["PATH"]]
)
utils = os.path.join(config.source_root, "utils")
config.environment["PYTHONPATH"] = utils
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    ("%front-end", f"{utils}/front_end.sh"),
    ("%check-same-behavior", f"%python {utils}/same_behavior.py %t %s"),
    ("%check-program", f"%python {utils}/check_program.py %build %t"),
    ("%python", sys.executable),
    ("%plugin", os.path.join(config.build_root, "lib", "libMemOptPlugin.so")),
    ("%root", config.source_root),
    ("%build", config.build_root),
]
config.available_features.add(platform.machine())
config.available_features.update(filter(shutil.which, ["dot", "chromium", "csmith", "ld.gold"]))
config.available_features.update(filter(shutil.which, ["qemu-aarch64", "valgrind"]))
config.available_features.update(filter(shutil.which, ["distccd", "meson"]))


def find_programs():
    """`REQUIRES: programs` marks the tests that need Lua, bzip2, SQLite or GoogleTest."""
    command = [sys.executable, os.path.join(utils, "harness", "programs.py"), config.build_root]
    download = subprocess.run(command, capture_output=True, text=True, check=False)
    if download.returncode == 0:
        config.available_features.add("programs")
    elif os.environ.get("CI"):
        lit_config.fatal(f"cannot download the real programs:\n{download.stderr}")
    else:
        lit_config.warning(f"skipping the tests on real programs:\n{download.stderr}")


if config.sanitizer_runtime:
    # libLLVM is not instrumented, and would not undo what its inline code poisons in ours.
    # Damaged bytecode asks for absurd amounts of memory, and must see the request fail.
    config.environment["ASAN_OPTIONS"] = (
        "allow_user_poisoning=0:verify_asan_link_order=0:allocator_may_return_null=1"
    )
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"
    # This build has no Python package, C library or reference pages, and is not for installing.
    config.excludes += ["Python", "reference.test", "Install", "CAPI"]
    # A linker that is not instrumented cannot load a plugin that is.
    config.excludes += ["lto.test"]
    # The real programs are too large for it.
    config.excludes += ["Builds", "Programs"]
    if "slow" not in lit_config.params:
        config.excludes += ["Hazards", "Containers", "Memref", "limits.test", "opportunities.test"]
        config.excludes += ["csmith.test", "campaign.test", "property.test", "no-new-copies.test"]
        config.excludes += ["random.test", "run-random-gotos.test"]
        config.excludes += ["budgets.c", "large-sets.c", "costs.test", "aarch64.test"]
else:
    config.excludes += ["Parsers"]
    find_programs()
