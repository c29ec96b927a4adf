"""Prints a function of 80 blocks, each of which stores through its argument."""

print("define void @long(ptr %p) {")
for block in range(80):
    print(f"  store i32 {block}, ptr %p\n  br label %b{block}\nb{block}:")
print("  ret void\n}")
