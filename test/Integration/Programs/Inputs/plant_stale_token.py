"""Plants a stale token in the encoded text of Lua: plant_stale_token.py < IN > OUT.

In `luaV_execute`, the call of `luaV_concat` gets the state that the store before it has consumed.
"""

import re
import sys

before, function = re.split(r"(?=llvm\.func [a-z ]*@luaV_execute\()", sys.stdin.read())
call = re.search(r"mem\.call @luaV_concat\(.*? writes\((%\w+)<0>", function)
store = re.search(rf"{call[1]}\b[^=\n]*= mem\.store .*? writes\((%\w+)<0>", function)
function = function[: call.start(1)] + store[1] + function[call.end(1) :]
sys.stdout.write(before + function)
