"""Uses each installed tool once. Usage: use_tools.py BIN PLUGIN FOLDER"""

import subprocess
import sys
from pathlib import Path

tools, plugin, work = (Path(word).absolute() for word in sys.argv[1:])
work.mkdir(parents=True, exist_ok=True)


def run(*command):
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


(work / "same.ll").write_text("""
define i32 @f(ptr %p, i32 %v) {
  store i32 %v, ptr %p
  %x = load i32, ptr %p
  ret i32 %x
}""")
assert "load" not in run(tools / "mem-opt", "same.ll", "--mem-optimize", "--emit-llvm")

run(tools / "mem-opt", "same.ll", "-o", "same.mlir")
pipeline = "--pass-pipeline=builtin.module(convert-llvm-to-mem)"
assert "mem.load" in run("mlir-opt", "same.mlir", f"--load-dialect-plugin={plugin}", pipeline)

keeps_load = ["--test=grep", "--test-arg=llvm.load"]
assert "llvm.store" not in run(tools / "mem-reduce", "same.ll", *keeps_load)
assert "--lit-test" in run(tools / "mem-lsp-server", "--help")

(work / "hello.c").write_text('int puts(const char *); int main(void) { puts("hello"); }')
passes = run(tools / "mem-cc", "-O2", "-mllvm", "-print-pipeline-passes", "-c", "hello.c")
assert "mem-optimize" in passes
link = ["-flto", "-Wl,-plugin-opt=debug-pass-manager"]
assert "mem-optimize" in run(tools / "mem-cc", "-O2", *link, "hello.c", "-o", "hello")
assert run("./hello") == "hello\n"
run(tools / "mem-cc", "-O2", "-fmem-instrument", "hello.c", "-o", "checked")
assert run("./checked") == "hello\n"
assert "failures: 0" in run(tools / "mem-fuzz", "hello.c", "--count=1")

(work / "squares.cpp").write_text("""
#include <cstdio>
#include <memopt/collections.hpp>
int main() {
  memopt::unordered_map<int, int> squares;
  for (int i = 0; i < 10; ++i)
    squares[i] = i * i;
  std::printf("%d\\n", squares[7]);
}""")
run(tools / "mem-c++", "-std=c++20", "-O2", "-fcoll-require-lift", "squares.cpp", "-o", "squares")
assert run("./squares") == "49\n"
