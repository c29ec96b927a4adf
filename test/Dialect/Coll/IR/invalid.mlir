// RUN: mem-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a signless integer, index, LLVM float, pointer or coll type, but found 'tensor<2xf32>'}}
func.func private @f(!coll.seq<tensor<2xf32>>)

// -----

// expected-error @+1 {{but found 'none'}}
func.func private @f(!coll.tuple<i32, none>)

// -----

// expected-error @+1 {{or a tuple of keys, but found '!coll.seq<!coll.seq<i8>>'}}
func.func private @f(!coll.assoc<!coll.seq<!coll.seq<i8>>, i8>)

// -----

// expected-error @+1 {{'dense' does not implement an assoc from 'f32' to 'i8'; choose from 'hash' 'ordered'}}
func.func private @f(!coll.assoc<f32, i8, dense>)

// -----

// expected-error @+1 {{'bitset' does not implement an assoc from 'i8' to 'i8'}}
func.func private @f(!coll.assoc<i8, i8, bitset>)

// -----

// expected-error @+1 {{'hash' does not implement a seq; choose from 'vector'}}
func.func private @f(!coll.seq<i8, hash>)

// -----

// expected-error @+1 {{expected an array of 0 to 2147483648 scalars}}
func.func private @f(!coll.array<99999999999 x i8>)

// -----

// expected-error @+1 {{expected one size}}
func.func private @f(!coll.array<2 x 2 x i8>)

// -----

func.func @wrong_key(%m: !coll.assoc<i64, !coll.seq<i32>>, %k: i32) {
  // expected-error @+1 {{step 1 of the path must have type 'i64', but has 'i32'}}
  coll.has %m[%k] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @wrong_position(%m: !coll.assoc<i64, !coll.seq<i32>>, %k: i64) {
  // expected-error @+1 {{step 2 of the path must have type 'index', but has 'i64'}}
  coll.read %m[%k, %k] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @generic_wrong_position(%m: !coll.assoc<i64, !coll.seq<i32>>, %k: i64) {
  // expected-error @+1 {{'coll.read' op step 2 of the path must have type 'index', but has 'i64'}}
  "coll.read"(%m, %k, %k) <{steps = array<i64: -1, -1>}> : (!coll.assoc<i64, !coll.seq<i32>>, i64, i64) -> i32
  return
}

// -----

func.func @generic_missing_operand(%s: !coll.seq<i32>) {
  // expected-error @+1 {{has 0 operands for a path that needs 1}}
  "coll.read"(%s) <{steps = array<i64: -1>}> : (!coll.seq<i32>) -> i32
  return
}

// -----

func.func @generic_unknown_step(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{step 1 of the path has an unknown kind}}
  "coll.read"(%s, %i) <{steps = array<i64: -9>}> : (!coll.seq<i32>, index) -> i32
  return
}

// -----

func.func @generic_wrong_result(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{the result must have type 'i32', but has 'f32'}}
  "coll.read"(%s, %i) <{steps = array<i64: -1>}> : (!coll.seq<i32>, index) -> f32
  return
}

// -----

func.func @too_deep(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{step 2 of the path cannot enter 'i32'}}
  coll.read %s[%i, %i] : !coll.seq<i32>
  return
}

// -----

func.func @no_such_field(%t: !coll.tuple<i8, i8>) {
  // expected-error @+1 {{step 1 of the path names field 2, which is not in '!coll.tuple<i8, i8>'}}
  coll.read %t[2] : !coll.tuple<i8, i8>
  return
}

// -----

func.func @negative_field(%t: !coll.tuple<i8, i8>) {
  // expected-error @+1 {{a field number cannot be negative}}
  coll.read %t[-1] : !coll.tuple<i8, i8>
  return
}

// -----

func.func @dynamic_field(%t: !coll.tuple<i8, i8>, %i: index) {
  // expected-error @+1 {{step 1 of the path must be a field number}}
  coll.read %t[%i] : !coll.tuple<i8, i8>
  return
}

// -----

func.func @field_of_seq(%s: !coll.seq<i32>) {
  // expected-error @+1 {{step 1 of the path is a field number, but a value is needed to enter '!coll.seq<i32>'}}
  coll.read %s[0] : !coll.seq<i32>
  return
}

// -----

func.func @read_end(%s: !coll.seq<i32>) {
  // expected-error @+1 {{step 1 of the path is 'end', which only an insert can have last}}
  coll.read %s[end] : !coll.seq<i32>
  return
}

// -----

func.func @end_of_assoc(%m: !coll.assoc<i64, !coll.seq<i32>>) {
  // expected-error @+1 {{step 1 of the path is 'end', which needs a seq}}
  coll.insert %m[end] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @insert_at_cursor(%m: !coll.assoc<i64, !coll.seq<i32>>, %c: i64) {
  // expected-error @+1 {{step 1 of the path is a cursor, but a position or key is needed}}
  coll.insert %m[at %c] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @key_of_key(%m: !coll.assoc<i64, !coll.seq<i32>>, %c: i64) {
  // expected-error @+1 {{step 1 of the path must be a cursor}}
  coll.cursor.key %m[%c] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @wrong_value(%s: !coll.seq<i32>, %x: f32) {
  // expected-error @+1 {{the value must have type 'i32', but has 'f32'}}
  coll.insert %s[end], %x : !coll.seq<i32>
  return
}

// -----

func.func @no_value(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{expected ',' and the value}}
  coll.write %s[%i] : !coll.seq<i32>
  return
}

// -----

func.func @value_in_set(%s: !coll.assoc<i64, none>, %k: i64) {
  // expected-error @+1 {{takes no value, since the path leads into a set}}
  coll.insert %s[%k], %k : !coll.assoc<i64, none>
  return
}

// -----

func.func @read_set(%s: !coll.assoc<i64, none>, %k: i64) {
  // expected-error @+1 {{needs a path to an element with a value, but step 1 leads from}}
  coll.read %s[%k] : !coll.assoc<i64, none>
  return
}

// -----

func.func @read_collection(%m: !coll.assoc<i64, !coll.seq<i32>>, %k: i64) {
  // expected-error @+1 {{use 'coll.get' for those}}
  coll.read %m[%k] : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @get_scalar(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{use 'coll.read' for the rest}}
  coll.get %s[%i] : !coll.seq<i32>
  return
}

// -----

func.func @size_of_scalar(%s: !coll.seq<i32>, %i: index) {
  // expected-error @+1 {{needs a path to a seq, assoc or array, but step 1 leads from '!coll.seq<i32>' to 'i32'}}
  coll.size %s[%i] : !coll.seq<i32>
  return
}

// -----

func.func @no_path(%s: !coll.seq<i32>) {
  // expected-error @+1 {{needs a path to an element of a seq or assoc, but has no path into '!coll.seq<i32>'}}
  coll.remove %s : !coll.seq<i32>
  return
}

// -----

func.func @grow_array(%a: !coll.array<2 x i8>, %i: index) {
  // expected-error @+1 {{needs a path to an element of a seq or assoc}}
  coll.insert %a[%i] : !coll.array<2 x i8>
  return
}

// -----

func.func @range_of_assoc(%m: !coll.assoc<i64, !coll.seq<i32>>, %i: index) {
  // expected-error @+1 {{'from' needs a seq}}
  coll.copy %m from %i : !coll.assoc<i64, !coll.seq<i32>>
  return
}

// -----

func.func @too_many_sizes(%n: index) {
  // expected-error @+1 {{size 2 needs a seq, but applies to 'i32'}}
  coll.new(%n, %n) : !coll.seq<i32>
  return
}

// -----

func.func @through_ref(%r: !coll.ref<!coll.seq<i32>>, %i: index) {
  // expected-error @+1 {{step 1 of the path cannot enter a collection through a ref}}
  coll.ref.read %r[%i] : !coll.ref<!coll.seq<i32>>
  return
}

// -----

func.func @one_name(%s: !coll.seq<i32>) {
  // expected-error @+1 {{expected two names}}
  coll.fold %x in %s : !coll.seq<i32> { coll.yield }
  return
}

// -----

func.func @wrong_yield(%s: !coll.seq<i32>, %z: i64) {
  // expected-error @+1 {{must yield ('i64'), but found ('i32')}}
  coll.fold %i, %x in %s iter_args(%a = %z) -> (i64) : !coll.seq<i32> { coll.yield %x : i32 }
  return
}

// -----

func.func @update_set(%s: !coll.assoc<i64, none>) {
  // expected-error @+1 {{has no values to update}}
  coll.update %k in %s : !coll.assoc<i64, none> { coll.yield }
  return
}

// -----

// expected-error @+1 {{only the unit attribute 'coll.borrowed' is known}}
func.func private @f(!coll.seq<i8> {coll.lent})

// -----

func.func private @g()
func.func @f() {
  // expected-error @+1 {{needs an 'llvm.landingpad' first}}
  coll.invoke @g() to ^ok unwind ^bad : () -> ()
^ok:
  return
^bad:
  return
}

// -----

func.func private @g()
func.func @f() {
  // expected-error @+1 {{@h is not a function}}
  coll.invoke @h() to ^ok unwind ^bad : () -> ()
^ok:
  return
^bad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  return
}

// -----

func.func private @g()
func.func @f() {
  // expected-error @+1 {{expects '() -> i32', but the callee is '() -> ()'}}
  coll.invoke @g() to ^ok unwind ^bad : () -> i32
^ok(%x: i32):
  return
^bad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  return
}

// -----

func.func private @g()
func.func @f() {
  // expected-error @+1 {{gives ('i32') to its 'to' block, which takes ('i8')}}
  coll.invoke @g() to ^ok unwind ^bad : () -> i32
^ok(%x: i8):
  return
^bad:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  return
}

// -----

func.func private @g(%e: !llvm.struct<(ptr, i32)>, %v: i64) {
  coll.resume %e : !llvm.struct<(ptr, i32)> with %v : i64
}
func.func @f(%thrown: !llvm.struct<(ptr, i32)>, %v: i64) {
  // expected-error @+1 {{expects [i8] when unwinding, but the callee gives ['i64']}}
  coll.invoke @g(%thrown, %v) to ^ok unwind ^bad : (!llvm.struct<(ptr, i32)>, i64) -> () unwinding [i8]
^ok:
  return
^bad(%x: i8):
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  return
}

// -----

func.func @resumes_differ(%e: !llvm.struct<(ptr, i32)>, %c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  // expected-note @+1 {{but this one carries ()}}
  coll.resume %e : !llvm.struct<(ptr, i32)>
^b:
  // expected-error @+1 {{carries ('i1')}}
  coll.resume %e : !llvm.struct<(ptr, i32)> with %c : i1
}

// -----

func.func @local_object_in_a_later_block() {
  cf.br ^later
^later:
  // expected-error @+1 {{is local, so it must be in a function's first block}}
  %object = coll.ref.new local : !coll.ref<i64>
  return
}
