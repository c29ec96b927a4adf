"""Runs libFuzzer on our parsers, starting from what the tests hold.

BUILD is a build with sanitizers. What is learned stays in BUILD/libfuzzer for the next run, and
so does an input that fails.
"""

import argparse
import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LONGEST = 1500
TYPE_OR_ATTRIBUTE = r"[!#](?:coll|mem)\.\w+(?:<(?:[^<>\n]|<(?:[^<>\n]|<[^<>\n]*>)*>)*>)?"
FUNCTION = r"^( *)(?:func|llvm)\.func [^\n]*\{\n.*?^\1\}"


def our_mlir() -> Iterator[str]:
    for file in sorted([*ROOT.glob("test/**/*.mlir"), *ROOT.glob("examples/**/*.mlir")]):
        text = re.sub(r" *//.*", "", file.read_text(errors="replace"))
        for name, value in reversed(re.findall(r"^([!#]\w+) = (.*)", text, re.MULTILINE)):
            if len(text) < 100_000:
                text = re.sub(rf"{name}\b(?![.<])", value.replace("\\", r"\\"), text)
        yield text


def op_seeds() -> Iterator[str]:
    for text in our_mlir():
        for function in re.finditer(FUNCTION, text, re.MULTILINE | re.DOTALL):
            if re.search(r"\b(?:coll|mem)\.", function[0]):
                yield function[0]


def type_seeds() -> Iterator[str]:
    for text in our_mlir():
        yield from re.findall(TYPE_OR_ATTRIBUTE, text)


def sequence_seeds() -> Iterator[str]:
    """Each saved sequence, and each of its steps as a sequence of its own."""
    for file in sorted(ROOT.glob("test/Tools/Fuzz/**/*.json")):
        with contextlib.suppress(ValueError, KeyError):
            saved = json.loads(file.read_text())
            yield json.dumps(saved)
            yield from (json.dumps({**saved, "steps": [step]}) for step in saved["steps"])


TARGETS = {
    "ops": ("memopt-fuzz-syntax", op_seeds),
    "types": ("memopt-fuzz-syntax", type_seeds),
    "sequences": ("memopt-fuzz-sequence", sequence_seeds),
}


def fuzz(build: Path, folder: Path, name: str, seed: int, runs: int) -> bool:
    program, find_seeds = TARGETS[name]
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = {text for text in find_seeds() if len(text) <= LONGEST}
    for text in seeds:
        (corpus / hashlib.sha1(text.encode()).hexdigest()).write_text(text)
    words = {word for text in seeds for word in re.findall(r"(?<![@%^\w])[!#]?[a-z][\w.]+", text)}
    (folder / "words").write_text("".join(f'"{word[:60]}"\n' for word in sorted(words)))

    flags = [f"-seed={seed}", f"-runs={runs}", f"-max_len={LONGEST}", "-timeout=20", "-dict=words"]
    command = [str(build / "bin" / program), "corpus", *flags]
    # libLLVM is not instrumented, and would not undo what its inline code poisons in ours.
    os.environ.setdefault("ASAN_OPTIONS", "allow_user_poisoning=0:verify_asan_link_order=0")
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    printed = done.stderr.decode(errors="replace").splitlines()
    if done.returncode:
        print("\n".join(line for line in printed if not re.match(r"#\d", line)))
        print(f"{name}: failed; the input is in {folder}")
        return False
    print(f"{name}: {len(seeds)} seeds. {printed[-1]}, with no failure")
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1_000_000, help="inputs for each target")
    parser.add_argument("--only", choices=TARGETS)
    parser.add_argument("--folder", type=Path, help="in place of BUILD/libfuzzer")
    options = parser.parse_args()
    build = options.build.resolve()
    folder = options.folder or build / "libfuzzer"
    names = [options.only] if options.only else TARGETS
    results = [fuzz(build, folder / name, name, options.seed, options.runs) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
