"""Numbers, with Python's operators."""

import numbers
import struct
from collections.abc import Callable
from typing import Any, NoReturn

from memopt.coll._errors import get_location, misuse
from memopt.coll._names import find_holders
from memopt.coll._recorder import get_recorder
from memopt.coll._tree import Block, Body, Place, Value, While
from memopt.coll._types import BOOL, FLOAT, INT, Type


class Symbolic:
    """Stands for something that exists only when the program runs."""

    __slots__ = ("_type",)
    # NumPy's operators then leave the work to ours.
    __array_ufunc__ = None
    _type: Type

    def __repr__(self) -> str:
        return f"<coll {self._type}>"

    def __bool__(self) -> NoReturn:
        raise misuse(
            "the truth of this value is not known while the program is built; use coll.if_, "
            "coll.while_, coll.where, coll.and_, coll.or_, coll.not_, coll.min or coll.max"
        )

    def __hash__(self) -> NoReturn:
        raise misuse(
            "this value cannot be a key of Python's own dict or set, not even of a literal; "
            "make one with coll.new, and then add the key"
        )


def get_literal_type(value: object) -> Type | None:
    """Return the type of one of Python's or NumPy's own numbers."""
    if type(value).__name__ in ("bool", "bool_"):
        return BOOL
    if isinstance(value, numbers.Integral):
        return INT
    return FLOAT if isinstance(value, numbers.Real) else None


def describe(value: object) -> str:
    return repr(value._type) if isinstance(value, Symbolic) else f"Python's {type(value).__name__}"


def get_number_type(value: object) -> Type:
    type = value._type if isinstance(value, Number) else get_literal_type(value)
    if not type:
        raise misuse(f"expected a number, not {describe(value)}")
    return type


def unify(*values: object) -> Type:
    """Return the type in which to compute. A literal takes that of the others, if it can."""
    rank = {"bool": 0, "int": 1, "uint": 1, "float": 2}
    types = [get_number_type(value) for value in values]
    top = max(rank[type.kind] for type in types)
    widest = [(t, v) for t, v in zip(types, values, strict=True) if rank[t.kind] == top]
    fixed = list(dict.fromkeys(type for type, value in widest if isinstance(value, Number)))
    if len(fixed) > 1:
        raise misuse(f"cannot mix {fixed[0]} and {fixed[1]}; convert one with coll.cast")
    return fixed[0] if fixed else widest[0][0]


def _make_constant(value: Any, type: Type) -> "Number":
    if type.kind == "float":
        try:
            text = "0x" + struct.pack(">d" if type.width == 64 else ">f", float(value)).hex()
        except OverflowError:
            raise misuse(f"the literal is out of range for {type}") from None
    elif int(value) in type.limits:
        text = str(int(value))
    else:
        raise misuse(f"{value} is out of range for {type}")
    result = _compute(type, f"arith.constant {text} : {type.mlir}")
    result._is_natural = value >= 0
    return result


def _compute(type: Type, text: str, *operands: "Number") -> "Number":
    values = [operand._load() for operand in operands]
    return Number(type, get_recorder().compute(type.mlir, text, *values))


def apply(name: str, first: "Number", *others: object) -> "Number":
    """Apply an op whose operands and result all have the type of `first`."""
    type = first._type
    operands = [first, *(convert_number(other, type) for other in others)]
    return _compute(type, f"{name} {', '.join(['{}'] * len(operands))} : {type.mlir}", *operands)


def select(condition: "Number", yes: object, no: object) -> "Number":
    type = unify(yes, no)
    choices = convert_number(yes, type), convert_number(no, type)
    return _compute(type, f"arith.select {{}}, {{}}, {{}} : {type.mlir}", condition, *choices)


def require(condition: "Number", message: str) -> None:
    get_recorder().require(condition._load(), message)


def convert_number(value: object, type: Type) -> "Number":
    """Return the present value of a number, in a type that takes it without a `cast`."""
    given = get_number_type(value)
    widens = given == BOOL or (given.is_integer and type.kind == "float")
    if isinstance(value, Number) and (given == type or widens):
        return cast_number(value, type)
    is_alike = given.kind == type.kind or (given.is_integer and type.is_integer)
    if not isinstance(value, Number) and (is_alike or widens):
        return _make_constant(value, type)
    raise misuse(f"expected {type}, not {given}; convert it with coll.cast")


def cast_number(value: "Number", type: Type) -> "Number":
    given = value._type
    if given == type:
        return Number(type, value._load(), value._is_natural, value._position)
    if type == BOOL:
        return _compare("ne", value, 0)
    sign = "si" if given.kind == "int" else "ui"
    if given.kind == "float" and type.is_integer:
        value = apply("math.trunc", value)
        fits = (value >= float(type.limits.start)) & (value < float(type.limits.stop))
        require(fits, f"the float is out of range for {type}")
        name = "fptosi" if type.kind == "int" else "fptoui"
    elif given.kind == "float":
        name = "extf" if type.width > given.width else "truncf"
    elif type.kind == "float":
        name = f"{sign}tofp"
    elif type.width == given.width:
        return Number(type, value._load())
    else:
        name = f"ext{sign}" if type.width > given.width else "trunci"
    result = _compute(type, f"arith.{name} {{}} : {given.mlir} to {type.mlir}", value)
    result._is_natural |= name == "extui" or (name == "extsi" and value._is_natural)
    return result


def _align(left: object, right: object) -> tuple["Number", "Number"]:
    """Convert both for arithmetic, in which a bool is an int."""
    type = unify(left, right)
    type = INT if type == BOOL else type
    return convert_number(left, type), convert_number(right, type)


def _compare(name: str, left: object, right: object) -> "Number":
    a, b = _align(left, right)
    if a._type.kind == "float":
        op = f"cmpf {'u' if name == 'ne' else 'o'}{name}"
    else:
        op = f"cmpi {'' if name in ('eq', 'ne') else 's' if a._type.kind == 'int' else 'u'}{name}"
    return _compute(BOOL, f"arith.{op}, {{}}, {{}} : {a._type.mlir}", a, b)


Binary = Callable[[object, object], "Number"]


def _arithmetic(name: str) -> Binary:
    def compute(left: object, right: object) -> "Number":
        a, b = _align(left, right)
        return apply(f"arith.{name}{'f' if a._type.kind == 'float' else 'i'}", a, b)

    return compute


def _bitwise(name: str) -> Binary:
    def compute(left: object, right: object) -> "Number":
        type = unify(left, right)
        if type.kind == "float":
            raise misuse(f"a bitwise operator needs integers or bools, not {type}")
        a, b = convert_number(left, type), convert_number(right, type)
        result = apply(f"arith.{name}i", a, b)
        result._is_natural |= name == "and" and (a._is_natural or b._is_natural)
        return result

    return compute


def _is_positive_literal(value: Any) -> bool:
    return not isinstance(value, Number) and bool(value > 0)


def _divide(left: object, right: object) -> "Number":
    type = unify(left, right)
    type = type if type.kind == "float" else FLOAT
    a, b = convert_number(left, type), convert_number(right, type)
    if not _is_positive_literal(right):
        require(b != 0, "division by zero")
    return apply("arith.divf", a, b)


def _divide_floats(a: "Number", b: "Number", wants_quotient: bool) -> "Number":
    """Round as CPython's `float_divmod` does, so that every bit agrees."""
    zero = convert_number(0, a._type)
    rest = apply("arith.remf", a, b)
    is_off = (rest != 0) & ((b < 0) != (rest < 0))
    if not wants_quotient:
        return select(rest != 0, select(is_off, rest + b, rest), apply("math.copysign", zero, b))
    near = apply("arith.divf", a - rest, b)
    near = select(is_off, near - 1, near)
    floor = apply("math.floor", near)
    signed_zero = apply("math.copysign", zero, apply("arith.divf", a, b))
    return select(near != 0, select(near - floor > 0.5, floor + 1, floor), signed_zero)


def _floor_division(wants_quotient: bool) -> Binary:
    def compute(left: object, right: Any) -> "Number":
        a, b = _align(left, right)
        is_positive = _is_positive_literal(right)
        if not is_positive:
            require(b != 0, "division by zero")
        if a._type.kind == "float":
            return _divide_floats(a, b, wants_quotient)
        if is_positive and int(right).bit_count() == 1:
            return _shift_right(a, int(right).bit_length() - 1) if wants_quotient else a & right - 1
        if a._is_natural and b._is_natural:
            result = apply("arith.divui" if wants_quotient else "arith.remui", a, b)
            result._is_natural = True
            return result
        # The machine traps if it divides the least integer by -1.
        divisor = b if b._is_natural else select(b == -1, 1, b)
        rest = apply("arith.remsi", a, divisor)
        is_off = rest < 0 if b._is_natural else (rest != 0) & ((rest ^ b) < 0)
        if wants_quotient:
            quotient: Number = apply("arith.divsi", a, divisor) - is_off
            return quotient if b._is_natural else select(b == -1, -a, quotient)
        result = select(is_off, rest + b, rest)
        result._is_natural = b._is_natural
        return result

    return compute


def _shift(is_left: bool) -> Binary:
    def compute(left: object, right: Any) -> "Number":
        # The count may be of any integer type.
        a = _align(left, 0)[0] if isinstance(left, Number) else _align(left, right)[0]
        count = _align(right, 0)[0] if isinstance(right, Number) else right
        type = a._type
        if not type.is_integer or get_number_type(count).kind == "float":
            raise misuse("a shift needs integers")
        name = "arith.shli" if is_left else "arith.shrsi" if type.kind == "int" else "arith.shrui"
        if not isinstance(count, Number):
            if 0 <= count < type.width:
                result = apply(name, a, count)
                result._is_natural |= a._is_natural and not is_left
                return result
            count = convert_number(count, INT)
        if not count._is_natural:
            require(count >= 0, "negative shift count")
        fits = count < type.width
        shifted = apply(name, a, cast_number(select(fits, count, type.width - 1), type))
        return shifted if name == "arith.shrsi" else select(fits, shifted, 0)

    return compute


def _power(left: object, right: Any) -> "Number":
    is_reciprocal = get_literal_type(right) and right < 0
    if unify(left, right).kind == "float" or is_reciprocal:
        type = unify(left, right, 1.0)
        a, b = convert_number(left, type), convert_number(right, type)
        if not _is_positive_literal(right):
            require((a != 0) | ~(b < 0), "division by zero")
        return apply("math.powf", a, b)
    a, b = _align(left, right)
    if not isinstance(right, Number):
        result = convert_number(1, a._type)
        for bit in f"{int(right):b}":
            result = result * result * a if bit == "1" else result * result
        return result
    require(b >= 0, "an integer has a negative exponent")
    product, square, bits = (Variable.declare(x) for x in (convert_number(1, a._type), a, b))
    recorder = get_recorder()
    test, body = recorder.make_block(Block, repeats=True), recorder.make_block(Body, repeats=True)
    with recorder.enter(test):
        condition = (bits != 0)._load()
    recorder.add(While(get_location(), body, test, condition))
    with recorder.enter(body):
        product._store(select(bits & 1 != 0, product * square, product))
        square._store(square * square)
        bits._store(bits >> 1)
    return convert_number(product, a._type)


_shift_right = _shift(is_left=False)

_OPERATORS: dict[str, Binary] = {
    "add": _arithmetic("add"),
    "sub": _arithmetic("sub"),
    "mul": _arithmetic("mul"),
    "truediv": _divide,
    "floordiv": _floor_division(wants_quotient=True),
    "mod": _floor_division(wants_quotient=False),
    "pow": _power,
    "and": _bitwise("and"),
    "or": _bitwise("or"),
    "xor": _bitwise("xor"),
    "lshift": _shift(is_left=True),
    "rshift": _shift_right,
}

Method = Callable[["Number", object], Any]


def _methods(name: str) -> tuple[Method, Method]:
    compute = _OPERATORS[name]

    def reflected(self: "Number", other: object) -> "Number":
        if isinstance(other, list):
            raise misuse("Python cannot repeat its own list that often; use coll.full")
        return compute(other, self)

    return (lambda self, other: compute(self, other)), reflected


def _comparison(name: str) -> Method:
    return lambda self, other: _compare(name, self, other)


def _rounding(name: str) -> Callable[["Number"], Any]:
    def compute(self: "Number") -> "Number":
        return cast_number(apply(name, self), INT) if self._type.kind == "float" else +self

    return compute


class Number(Symbolic):
    """A bool, an integer or a float of the program."""

    __slots__ = ("_is_natural", "_position", "_value")

    def __init__(
        self, type: Type, value: Value, is_natural: bool = False, position: Value | None = None
    ) -> None:
        self._type, self._value = type, value
        # Whether an integer is known not to be negative.
        self._is_natural = is_natural or type.kind in ("uint", "bool")
        # The `index` that it was converted from.
        self._position = position

    def _load(self) -> Value:
        get_recorder().check_visible(self._value)
        return self._value

    __add__, __radd__ = _methods("add")
    __sub__, __rsub__ = _methods("sub")
    __mul__, __rmul__ = _methods("mul")
    __truediv__, __rtruediv__ = _methods("truediv")
    __floordiv__, __rfloordiv__ = _methods("floordiv")
    __mod__, __rmod__ = _methods("mod")
    __pow__, __rpow__ = _methods("pow")
    __and__, __rand__ = _methods("and")
    __or__, __ror__ = _methods("or")
    __xor__, __rxor__ = _methods("xor")
    __lshift__, __rlshift__ = _methods("lshift")
    __rshift__, __rrshift__ = _methods("rshift")
    __lt__, __le__ = _comparison("lt"), _comparison("le")
    __gt__, __ge__ = _comparison("gt"), _comparison("ge")
    __floor__, __ceil__ = _rounding("math.floor"), _rounding("math.ceil")
    __trunc__, __round__ = _rounding("math.trunc"), _rounding("math.roundeven")
    __hash__ = Symbolic.__hash__

    def __eq__(self, other: object) -> Any:
        return _compare("eq", self, other)

    def __ne__(self, other: object) -> Any:
        return _compare("ne", self, other)

    def __divmod__(self, other: object) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: object) -> tuple[Any, Any]:
        return other // self, other % self

    def __pos__(self) -> "Number":
        return convert_number(self, unify(self, 0))

    def __neg__(self) -> "Number":
        return apply("arith.negf", self) if self._type.kind == "float" else 0 - self

    def __abs__(self) -> "Number":
        return (
            apply("math.absf", self)
            if self._type.kind == "float"
            else select(self < 0, -self, self)
        )

    def __invert__(self) -> Any:
        ones = True if self._type == BOOL else -1 if self._type.kind != "uint" else None
        return self ^ (ones or self._type.limits[-1])

    def __index__(self) -> NoReturn:
        raise misuse(
            "this number is not known while the program is built; use coll.range for a loop, "
            "coll.cast to convert it, and a collection from coll.new to index with it"
        )

    __int__ = __float__ = __index__


def from_position(position: Value) -> Number:
    value = get_recorder().compute("i64", "arith.index_cast {} : index to i64", position)
    return Number(INT, value, is_natural=True, position=position)


def to_position(number: Number) -> Value:
    text = "arith.index_cast {} : i64 to index"
    return number._position or get_recorder().compute("index", text, number._load())


def check_unshared(target: Symbolic, *, in_callers: bool) -> None:
    """Refuse to change `target` if, in Python, another name would keep the old value."""
    names = find_holders(target, in_callers=in_callers)
    if len(names) > 1:
        where = " and ".join(f"'{name}'" for name in dict.fromkeys(names[:2]))
        raise misuse(
            f"one variable is held twice, by {where}, so both would change; "
            "keep an old value with coll.copy"
        )


def _in_place(name: str) -> Callable[["Variable", object], "Variable"]:
    def compute(self: "Variable", other: object) -> "Variable":
        check_unshared(self, in_callers=True)
        self._store(_OPERATORS[name](self, other))
        return self

    return compute


class Variable(Number):
    """A number that `+=` and `coll.assign` change."""

    __slots__ = ("_place",)

    def __init__(self, place: Place) -> None:
        self._type, self._place = place.type, place
        self._is_natural, self._position = place.type.kind in ("uint", "bool"), None

    @staticmethod
    def declare(first: Number) -> "Variable":
        return Variable(get_recorder().declare(first._type, first._load()))

    def _load(self) -> Value:
        return get_recorder().load(self._place)

    def _store(self, value: object) -> None:
        get_recorder().store(self._place, convert_number(value, self._type)._load())

    __iadd__, __isub__, __imul__ = _in_place("add"), _in_place("sub"), _in_place("mul")
    __itruediv__, __ifloordiv__ = _in_place("truediv"), _in_place("floordiv")
    __imod__, __ipow__ = _in_place("mod"), _in_place("pow")
    __iand__, __ior__, __ixor__ = _in_place("and"), _in_place("or"), _in_place("xor")
    __ilshift__, __irshift__ = _in_place("lshift"), _in_place("rshift")
