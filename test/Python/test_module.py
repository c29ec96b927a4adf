# RUN: %pytest %s
"""Reading, transforming and writing modules."""

import copy
import ctypes
import pickle
import subprocess
from pathlib import Path

import pytest

import memopt
from memopt import Location, Module

ROOT = Path(__file__).parents[2]
INCREMENT = "int f(int v) { return v + 1; }"


def call(m: Module, folder: Path, optimize: bool = False) -> int:
    """Link the module into a library, and return f(41)."""
    m.write(folder / "m.o", optimize=optimize)
    subprocess.run(["clang++", "-shared", "m.o", "-o", "m.so"], cwd=folder, check=True)
    return int(ctypes.CDLL(str(folder / "m.so")).f(41))


def test_run_returns_a_new_module() -> None:
    m = Module.from_c(INCREMENT)
    assert "mem.return" in str(m.run("convert-llvm-to-mem"))
    assert "mem.return" not in str(m)


def test_pipelines(shop: Module) -> None:
    def count(pipeline: str) -> int:
        return len(shop.run(pipeline).functions["shop"].find("mem.entry")[0].results)

    assert count("convert-llvm-to-mem") > 2
    assert count("convert-llvm-to-mem{max-partitions=1}") == 2
    assert count(" builtin.module(convert-llvm-to-mem{max-partitions=1}, llvm.func(cse))\n") == 2
    assert shop.run("convert-llvm-to-mem,mem-structurize").operation.find("scf.for", "scf.while")


def test_a_copy_is_exact() -> None:
    source = ROOT / "bench/opportunities/context_buffers_vectorize.c"
    m = Module.from_file(source, flags=["-g"]).run("mem-optimize")
    assert "alias_scope_domain" in str(m)
    text = m.operation.get_asm(enable_debug_info=True)
    assert m.run("").operation.get_asm(enable_debug_info=True) == text
    domains = str(Module.parse(m.to_bytecode())).count("#llvm.alias_scope_domain")
    assert domains == text.count("#llvm.alias_scope_domain")


def test_long_double_is_exact() -> None:
    m = Module.from_c("long double f(long double v) { return v * 0.1L; }")
    assert "0xK3FFBCCCCCCCCCCCCCCCD" in m.run("mem-optimize").to_llvm_ir()


@pytest.mark.parametrize("suffix", [".mlir", ".mlirbc", ".ll", ".bc"])
def test_files_come_back(suffix: str, tmp_path: Path) -> None:
    file = tmp_path / f"é ü{suffix}"
    Module.from_c(INCREMENT).write(file)
    for back in (Module.from_file(str(file)), Module.parse(file.read_bytes())):
        assert back.operation.find("llvm.add")[0].location == Location("input.c", 1, 25)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("optimize", [False, True])
def test_object_file(optimize: bool, tmp_path: Path) -> None:
    m = Module.from_c("int n; int f(int v) { n = v; return ++n; }", flags=["-fPIC"])
    assert m.to_object().startswith(b"\x7fELF")
    assert ("load" in m.to_llvm_ir(optimize=optimize)) != optimize
    assert call(m.run("mem-optimize"), tmp_path, optimize) == 42


def test_object_file_of_mlir(tmp_path: Path) -> None:
    m = Module.parse("""
        func.func @f(%v: i32) -> i32 {
          %0 = coll.new : !coll.seq<i32>
          %1 = coll.insert %0[end], %v : !coll.seq<i32>
          %n = coll.size %1 : !coll.seq<i32>
          %one = arith.index_cast %n : index to i32
          %sum = arith.addi %v, %one : i32
          return %sum : i32
        }""")
    with pytest.raises(memopt.MLIRError, match="run coll-lower first"):
        m.to_object()
    assert call(m.run("coll-lower"), tmp_path) == 42


def test_containers_are_lifted(tmp_path: Path) -> None:
    source = """
        #include <memopt/collections.hpp>
        extern "C" int f(int n) {
          memopt::unordered_map<int, int> seen;
          for (int i = 0; i <= n; i++) seen[i * 7]++;
          return seen.size();
        }"""
    lifted = Module.from_cpp(source, flags=["-fPIC"]).run("convert-llvm-to-coll")
    assert lifted.functions["f"].find("coll.new")
    assert [each.name for each in lifted.remarks] == ["Lifted"]
    assert call(lifted.run("coll-optimize,coll-lower"), tmp_path) == 42


def test_source_file_finds_its_headers(tmp_path: Path) -> None:
    (tmp_path / "step.h").write_text("template <int N> int step(int v) { return v + N; }")
    (tmp_path / "a.cc").write_text('#include "step.h"\nint f(int v) { return step<STEP>(v); }')
    m = Module.from_file(tmp_path / "a.cc", flags=["-DSTEP=2"])
    assert set(m.functions) == {"_Z1fi", "_Z4stepILi2EEii"}


def test_pickle_and_copy(shop: Module) -> None:
    assert str(pickle.loads(pickle.dumps(shop))) == str(shop)
    assert str(copy.deepcopy(shop)) == str(shop)


def test_warnings_are_kept() -> None:
    m = Module.from_c('#warning mind\nvoid f(void) { asm goto("" :::: out); out:; }')
    warning, notice = m.diagnostics
    assert (warning.severity, warning.location) == ("warning", Location("input.c", 1, 2))
    assert "'f' is left as it is" in notice.message
    assert "callbr" in m.run("mem-optimize").to_llvm_ir()


def test_compile_error() -> None:
    with pytest.raises(memopt.CompileError) as caught:
        Module.from_c("int x;\nfloat x;", name='my "é".c')
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.location == Location('my "é".c', 2, 7)
    (diagnostic,) = error.error_diagnostics
    assert "redefinition of 'x'" in diagnostic.message
    assert diagnostic.notes[0].location.start_line == 1
    assert '"é".c:2:7: error: redefinition' in str(error)


@pytest.mark.parametrize(
    ("flag", "message"), [("-fnonsense", "unknown argument"), ("-fsyntax-only", "wrote nothing")]
)
def test_bad_flag(flag: str, message: str) -> None:
    with pytest.raises(memopt.CompileError, match=message):
        Module.from_c(INCREMENT, flags=[flag])


def test_parse_error() -> None:
    with pytest.raises(memopt.MLIRError, match="nonsense") as caught:
        Module.parse("module {\n  nonsense\n}")
    assert caught.value.location == Location("<string>", 2, 3)


def test_bad_file_is_named(tmp_path: Path) -> None:
    file = tmp_path / "é.ll"
    file.touch()
    with pytest.raises(memopt.MLIRError, match="é.ll\nerror: the file is empty"):
        Module.from_file(file)


def test_pass_errors(shop: Module) -> None:
    with pytest.raises(memopt.MLIRError, match="error: 'mem-optimise' does not refer to a"):
        shop.run("mem-optimise")
    with pytest.raises(memopt.MLIRError, match="with options `nonsense=1`"):
        shop.run("mem-optimize{nonsense=1}")
    with pytest.raises(memopt.MLIRError, match="must be from 1 to 63"):
        shop.run("convert-llvm-to-mem{max-partitions=99}")


def test_failed_write_loses_nothing(shop: Module, tmp_path: Path) -> None:
    file = tmp_path / "kept.ll"
    file.write_text("old")
    with pytest.raises(memopt.MLIRError, match="run convert-mem-to-llvm first"):
        shop.run("convert-llvm-to-mem").write(file)
    assert file.read_text() == "old"
    with pytest.raises(ValueError, match="must end in"):
        shop.write(tmp_path / "a.txt")
    with pytest.raises(FileNotFoundError, match="nowhere/a.ll"):
        shop.write(tmp_path / "nowhere/a.ll")
    (tmp_path / "full.ll").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left.*full.ll"):
        shop.write(tmp_path / "full.ll")
    with pytest.raises(FileNotFoundError):
        Module.from_file(tmp_path / "nowhere.c")


def test_missing_clang(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setattr("memopt._native.CLANG", str(tmp_path / "clang"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(memopt.ToolNotFoundError, match="install clang-22"):
        Module.from_c(INCREMENT)


def test_trade_with_upstream(shop: Module, tmp_path: Path) -> None:
    def mlir_opt(contents: bytes, *flags: str) -> bytes:
        command = ["mlir-opt", "--cse", *flags]
        return subprocess.run(command, input=contents, capture_output=True, check=True).stdout

    m = Module.from_c(INCREMENT)
    back = Module.parse(mlir_opt(mlir_opt(m.to_bytecode()), "--emit-bytecode"))
    assert call(back, tmp_path) == 42

    # It need not know our dialects.
    generic = shop.run("convert-llvm-to-mem").operation.get_asm(print_generic_op_form=True)
    back = Module.parse(mlir_opt(generic.encode(), "--allow-unregistered-dialect"))
    assert "define dso_local i32 @shop" in back.run("convert-mem-to-llvm").to_llvm_ir()
