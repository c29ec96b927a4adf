"""Copies bitcode of LLVM 22, and names LLVM 99 as its producer. Usage: newer_bitcode.py IN OUT"""

import string
import sys
from pathlib import Path

# The name is in characters of six bits, the lowest bit first, and starts at any bit.
ALPHABET = string.ascii_letters + string.digits + "._"


def encode(text: str) -> str:
    return "".join(f"{ALPHABET.index(letter):06b}"[::-1] for letter in text)


bits = "".join(f"{byte:08b}"[::-1] for byte in Path(sys.argv[1]).read_bytes())
bits = bits.replace(encode("LLVM22"), encode("LLVM99"), 1)
Path(sys.argv[2]).write_bytes(bytes(int(bits[i : i + 8][::-1], 2) for i in range(0, len(bits), 8)))
