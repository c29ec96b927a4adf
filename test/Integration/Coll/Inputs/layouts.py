"""Makes random programs that the layout passes can change: their collections hold records, trade
keys, and stay out of sight of other modules."""

import model
from builder import Function, Place, Value
from generator import Generator
from model import I1, I64, INDEX, NONE, Type


class LayoutGenerator(Generator):
    def random_type(self, depth: int) -> Type:
        def record() -> Type:
            others = [Type("i8"), Type("array", (I64,), 2), Type("seq", (I64,))]
            fields = self.random.choices([I64] * 6 + others, k=self.random.randint(2, 5))
            return Type("tuple", tuple(fields))

        def assoc(value: Type) -> Type:
            return Type("assoc", (self.random.choice([I64] * 5 + [INDEX]), value))

        seq = Type("seq", (I64,))
        choices = [
            [assoc(I64), assoc(I64), assoc(NONE), seq],
            [Type("seq", (record(),)), assoc(record())],
            [assoc(seq), assoc(assoc(I64)), Type("tuple", (Type("seq", (record(),)), assoc(I64)))],
        ]
        return self.random.choice(choices[depth - 1])

    def key(self, of: Type, number: Value | None = None) -> Value:
        if number or self.chance(0.3):
            return super().key(of, number)
        return self.operand(of)

    def digest_parts(self, value: Value) -> Value:
        """Leaves out some fields, so that they may be dead."""
        if value.type.kind != "tuple":
            return super().digest_parts(value)
        fields = [n for n in range(len(value.type.parts)) if self.chance(0.8)]
        return self.mix([self.load(Place(value, (n,))) for n in fields])

    def do_compare(self) -> None:
        a, b = self.operand(I64), self.random.choice([self.operand(I64), self.constant(0)])
        equal = self.one(f"arith.cmpi eq, {a}, {b} : i64", I1, lambda f: int(f[a] == f[b]))
        self.keep(self.select(equal, self.operand(I64), self.operand(I64)))

    def do_trade(self) -> None:
        """Keeps an element without showing it, or adds to it."""
        if place := self.place(lambda place: bool(place.path) and place.type == I64):
            value = self.load(place)
            if self.chance(0.7):
                return self.keep(value)
            self.updated(place, self.write(place, self.arith("addi", value, self.operand(I64))))

    def do_rounds(self) -> None:
        """Runs a loop that carries no collection, and so can forget keys."""
        with self.scope([I64, I64]) as body:
            self.keep(self.mix(body.arguments))
            self.statements(3)
            body.results = [self.mix(self.values[-2:])]
        self.show(self.loop(self.constant(3), [self.constant(1)], body, self.chance(0.5))[0])

    def do_throw(self) -> None:
        if self.chance(0.3):
            super().do_throw()

    def statements(self, count: int) -> None:
        for _ in range(count):
            super().statements(1)
            own = [self.do_trade] * 3 + [self.do_compare] + [self.do_rounds] * (self.depth < 1)
            if self.chance(0.6):
                self.random.choice(own)()

    def define(self, function: Function, visibility: str) -> None:
        is_entry = function.name.endswith(("_start", "_run", "_finish"))
        super().define(function, "" if is_entry else "private")

    def build(self) -> None:
        """The driver's object stays unused, since its type could not change."""
        for _ in range(2):
            self.add_callee()
        blank = model.zero(self.object.element)
        with self.scope([I64]) as run:
            text = f"coll.ref.new local : {self.spell(self.object)}"
            self.ref, self.depth = self.one(text, self.object, lambda _: [*blank]), 0
            self.keep(self.constant(self.random.getrandbits(62)))
            self.statements(12)
            aggregates = [value for value in self.values if value.type.parts]
            for value in aggregates[-6:] + self.values[-4:]:
                self.show(value)
        with self.scope() as start:
            start.results = [self.constant(5)]
        with self.scope([I64]) as finish:
            pass
        self.define_and_run(start, run, finish)
