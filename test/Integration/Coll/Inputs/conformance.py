"""Runs Inputs/conformance-*.mlir on each implementation. Usage: conformance.py STEM"""

import sys
from pathlib import Path

import toolchain
from implementations import read_table

INPUTS = Path(__file__).parent
TYPES = {
    "Seq": [("seq", "!coll.seq<i64, {}>")],
    "Set": [("assoc", "!coll.assoc<i64, none, {}>")],
    "SetOrMap": [
        ("assoc", "!coll.assoc<i64, none, {}>"),
        ("assoc", "!coll.assoc<i64, !coll.tuple<i8, i128, !coll.seq<i8>>, {}>"),
    ],
}


def main() -> None:
    stem = Path(sys.argv[1])
    source = Path(f"{stem}.mlir")
    for row in read_table():
        for shape, spelling in TYPES[row.shapes]:
            test = INPUTS / f"conformance-{shape}.mlir"
            source.write_text(f"!subject = {spelling.format(row.name)}\n{test.read_text()}")
            for portable in ("false", "true"):
                passes = [f"--coll-lower=remarks=false portable={portable}"]
                toolchain.run(toolchain.build(source, stem, passes))
        print(row.name, "conforms")


if __name__ == "__main__":
    main()
