"""Build programs on lists, sets and dicts in the `coll` dialect, and compile them.

>>> from memopt import coll
>>> @coll.function
... def tally(values: list[int]) -> dict[int, int]:
...     counts = coll.new(dict[int, int])
...     with coll.for_(values) as value:
...         counts[value] = counts.get(value, 0) + 1
...     return counts
>>> coll.build(tally).run("coll-optimize").jit().tally([7, 7])
{7: 2}

`build` runs a function's body once, on objects that record what is done with them. So a loop or
branch of the program is a `with` block, and Python's own `for` and `if` act while it is built.
"""

from memopt.coll._builtins import (
    and_,
    assign,
    cast,
    contains,
    copy,
    enumerate,
    exp,
    full,
    len,
    log,
    max,
    min,
    new,
    not_,
    or_,
    sqrt,
    var,
    where,
)
from memopt.coll._control import (
    assert_,
    break_,
    continue_,
    elif_,
    else_,
    for_,
    if_,
    range,
    return_,
    while_,
)
from memopt.coll._errors import BuildError
from memopt.coll._functions import Function, build, function, reduce
from memopt.coll._order import between, bisect_left, first, heappop, heappush, last, sorted
from memopt.coll._types import f32, f64, i8, i16, i32, i64, u8, u16, u32, u64

__all__ = [
    "BuildError",
    "Function",
    "and_",
    "assert_",
    "assign",
    "between",
    "bisect_left",
    "break_",
    "build",
    "cast",
    "contains",
    "continue_",
    "copy",
    "elif_",
    "else_",
    "enumerate",
    "exp",
    "f32",
    "f64",
    "first",
    "for_",
    "full",
    "function",
    "heappop",
    "heappush",
    "i8",
    "i16",
    "i32",
    "i64",
    "if_",
    "last",
    "len",
    "log",
    "max",
    "min",
    "new",
    "not_",
    "or_",
    "range",
    "reduce",
    "return_",
    "sorted",
    "sqrt",
    "u8",
    "u16",
    "u32",
    "u64",
    "var",
    "where",
    "while_",
]
