; The stored sequences name instructions of this file by position, so it must not change.
@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)

define internal ptr @push(ptr %next, i64 %value) {
  %node = call ptr @malloc(i64 16)
  store ptr %next, ptr %node
  %field = getelementptr i8, ptr %node, i64 8
  store i64 %value, ptr %field
  ret ptr %node
}

define internal void @add(ptr %total, ptr %list) {
entry:
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %early, label %loop
early:
  ret void
loop:
  %node = phi ptr [ %list, %entry ], [ %next, %loop ]
  %field = getelementptr i8, ptr %node, i64 8
  %value = load i64, ptr %field
  %old = load i64, ptr %total
  %new = add i64 %old, %value
  store i64 %new, ptr %total
  %next = load ptr, ptr %node
  %done = icmp eq ptr %next, null
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @main() {
  %total = alloca i64
  store i64 100, ptr %total
  %one = call ptr @push(ptr null, i64 20)
  %two = call ptr @push(ptr %one, i64 3)
  call void @add(ptr %total, ptr %two)
  %result = load i64, ptr %total
  call i32 (ptr, ...) @printf(ptr @format, i64 %result)
  ret i32 0
}
