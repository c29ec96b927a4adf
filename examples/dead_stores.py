"""A pass that erases each store whose value is overwritten, or dropped, before it can be read."""

from memopt import Analysis, ExternalPass, Module, Operation


def is_dead(store: Operation, analysis: Analysis) -> bool:
    value, address = store.operands[:2]
    pending, seen = list(store.results), set()
    while pending:
        for user in set(pending.pop().users) - seen:
            seen.add(user)
            if user.name == "mem.load" and not analysis.may_alias(user.operands[0], address):
                continue
            if user.name != "mem.store":
                return False  # It may read the value, or hands the token on.
            if user.operands[1] != address or user.operands[0].type != value.type:
                pending += user.results
    return True


def erase_dead_stores(module: Operation, pass_: ExternalPass) -> None:
    for store in module.find("mem.store"):
        if is_dead(store, pass_.analyze()):
            store.erase()


if __name__ == "__main__":
    before = Module.from_c("""
        static int *counter;
        void set(int *p) { counter = p; }
        int f(int *p) { *p = 1; int old = counter != 0; *p = 2; return old; }
        int g(int *p, int *q) { *p = 1; int old = *q; *p = 2; return old; }""")
    # With one partition the tokens tell nothing apart, and the alias analysis decides.
    after = before.run("convert-to-mem{max-partitions=1}", erase_dead_stores, "convert-from-mem")
    for name in "fg":
        counts = [len(each.functions[name].find("llvm.store")) for each in (before, after)]
        print(f"{name}: {counts[0]} stores before, {counts[1]} after")
