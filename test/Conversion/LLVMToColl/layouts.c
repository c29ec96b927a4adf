// The types of elements and keys. All accesses to one container type decide its
// fields, so each case has a type of its own.
// RUN: %lift-c=require-lift | FileCheck %s

#include <memopt/collections.h>

typedef struct {
  int count;
  long untouched;
  double weight;
  void *owner;
} Record;

typedef union {
  uint64_t whole;
  uint32_t halves[2];
  double real;
  void *pointer;
} Word;

typedef struct {
  int tag;
  short bins[4];
} Histogram;

typedef struct {
  int x, y;
} Point;

// Elements that nothing accesses are bytes.
// CHECK-LABEL: func @no_field(
// CHECK:         coll.new : !coll.seq<i8>
MEMOPT_VECTOR(Unused, Record)
size_t no_field(void) {
  Unused v = {0};
  return Unused_size(&v);
}

// A struct with one accessed member is that member.
// CHECK-LABEL: func @one_field(
// CHECK:         coll.read %{{.+}}[%{{[^,]+}}] : !coll.seq<f64>
MEMOPT_VECTOR(Weights, Record)
double one_field(size_t i) {
  Weights v = {0};
  return Weights_get(&v, i)->weight;
}

// Fields are in the order of their offsets, and skip what nothing touches.
// CHECK-LABEL: func @several_fields(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i32, f64, !llvm.ptr>>
// CHECK:         coll.write %{{.+}}[%{{.+}}, 2], %arg1 :
// CHECK:         coll.write %{{.+}}[%{{.+}}, 0], %arg2 :
// CHECK:         coll.read %{{.+}}[%{{.+}}, 1] :
MEMOPT_VECTOR(Records, Record)
double several_fields(size_t i, void *owner, int count) {
  Records v = {0};
  Record *record = Records_get(&v, i);
  record->owner = owner;
  record->count = count;
  return record->weight;
}

// The fields that another function accesses count too.
// CHECK-LABEL: func @fields_from_elsewhere(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i32, f64, !llvm.ptr>>
size_t fields_from_elsewhere(void) {
  Records v = {0};
  return Records_size(&v);
}

// A wide load is put together from the fields that narrower accesses make.
// CHECK-LABEL: func @wide_load(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i32, i32>>
// CHECK:         %[[LOW:.+]] = coll.read %{{.+}}[%{{.+}}, 0] :
// CHECK:         %[[LOW64:.+]] = llvm.zext %[[LOW]] : i32 to i64
// CHECK:         %[[HIGH:.+]] = coll.read %{{.+}}[%{{.+}}, 1] :
// CHECK:         %[[HIGH64:.+]] = llvm.zext %[[HIGH]] : i32 to i64
// CHECK:         %[[BITS:.+]] = llvm.mlir.constant(32 : i64)
// CHECK:         %[[SHIFTED:.+]] = llvm.shl %[[HIGH64]], %[[BITS]]
// CHECK:         llvm.or %[[LOW64]], %[[SHIFTED]]
MEMOPT_VECTOR(Joined, Word)
uint64_t wide_load(size_t i, uint32_t x) {
  Joined v = {0};
  Joined_get(&v, i)->halves[1] = x;
  return Joined_get(&v, i)->whole;
}

// A wide store is taken apart.
// CHECK-LABEL: func @wide_store(
// CHECK:         %[[LOW:.+]] = llvm.trunc %arg1 : i64 to i32
// CHECK:         coll.write %{{.+}}[%{{.+}}, 0], %[[LOW]] :
// CHECK:         %[[SHIFTED:.+]] = llvm.lshr %arg1,
// CHECK:         %[[HIGH:.+]] = llvm.trunc %[[SHIFTED]] : i64 to i32
// CHECK:         coll.write %{{.+}}[%{{.+}}, 1], %[[HIGH]] :
MEMOPT_VECTOR(Split, Word)
uint32_t wide_store(size_t i, uint64_t x) {
  Split v = {0};
  Split_get(&v, i)->whole = x;
  return Split_get(&v, i)->halves[1];
}

// A field that is a float and an integer is kept as the float.
// CHECK-LABEL: func @float_and_integer(
// CHECK:         %[[REAL:.+]] = llvm.bitcast %arg1 : i64 to f64
// CHECK:         coll.write %{{.+}}, %[[REAL]] : !coll.seq<f64>
MEMOPT_VECTOR(Reals, Word)
double float_and_integer(size_t i, uint64_t x) {
  Reals v = {0};
  Reals_get(&v, i)->whole = x;
  return Reals_get(&v, i)->real;
}

// One that is a float and a pointer is kept as an integer.
// CHECK-LABEL: func @float_and_pointer(
// CHECK:         %[[BITS:.+]] = llvm.ptrtoint %arg1
// CHECK:         coll.write %{{.+}}, %[[BITS]] : !coll.seq<i64>
// CHECK:         %[[READ:.+]] = coll.read
// CHECK:         llvm.bitcast %[[READ]] : i64 to f64
MEMOPT_VECTOR(Mixed, Word)
double float_and_pointer(size_t i, void *p) {
  Mixed v = {0};
  Mixed_get(&v, i)->pointer = p;
  return Mixed_get(&v, i)->real;
}

// A long double keeps its type.
// CHECK-LABEL: func @long_double(
// CHECK:         coll.read {{.+}} : !coll.seq<f80>
MEMOPT_VECTOR(Precise, long double)
long double long_double(size_t i) {
  Precise v = {0};
  return *Precise_get(&v, i);
}

// A SIMD vector is kept as its bits.
// CHECK-LABEL: func @simd(
// CHECK:         %[[BITS:.+]] = coll.read {{.+}} : !coll.seq<i128>
// CHECK:         llvm.bitcast %[[BITS]] : i128 to vector<4xf32>
typedef float Lanes __attribute__((vector_size(16)));
MEMOPT_VECTOR(Simd, Lanes)
Lanes simd(size_t i) {
  Simd v = {0};
  return *Simd_get(&v, i);
}

// An array with only constant indices is separate fields.
// CHECK-LABEL: func @constant_indices(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i16, i16>>
MEMOPT_VECTOR(Corners, Histogram)
int constant_indices(size_t i) {
  Corners v = {0};
  return Corners_get(&v, i)->bins[0] + Corners_get(&v, i)->bins[3];
}

// A variable index makes it an array, which constant indices then enter too.
// CHECK-LABEL: func @variable_index(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i32, !coll.array<4 x i16>>>
// CHECK:         coll.write %{{.+}}[%{{.+}}, 1, %{{.+}}], %arg2 :
// CHECK:         %[[THREE:.+]] = arith.constant 3 : index
// CHECK:         coll.read %{{.+}}[%{{.+}}, 1, %[[THREE]]] :
MEMOPT_VECTOR(Histograms, Histogram)
int variable_index(size_t i, long bin, short x) {
  Histograms v = {0};
  Histogram *each = Histograms_get(&v, i);
  each->bins[bin] = x;
  return each->bins[3] + each->tag;
}

// An array of arrays is flat.
// CHECK-LABEL: func @two_variable_indices(
// CHECK:         coll.read {{.+}} : !coll.seq<!coll.array<6 x f32>>
typedef struct {
  float cells[2][3];
} Matrix;
MEMOPT_VECTOR(Matrices, Matrix)
float two_variable_indices(size_t i, long row, long column) {
  Matrices v = {0};
  return Matrices_get(&v, i)->cells[row][column];
}

// An array has the largest scalar that no access splits.
// CHECK-LABEL: func @array_with_a_narrow_access(
// CHECK:         coll.new : !coll.seq<!coll.array<8 x i8>>
MEMOPT_VECTOR(Bytes, Histogram)
int array_with_a_narrow_access(size_t i, long bin) {
  Bytes v = {0};
  Histogram *each = Bytes_get(&v, i);
  return each->bins[bin] + *(char *)each->bins;
}

// Bytes that are only copied become aligned words.
// CHECK-LABEL: func @only_copied(
// CHECK:         coll.new : !coll.seq<!coll.tuple<i64, i32, i16, i8>>
typedef struct {
  char text[15];
} Name;
MEMOPT_VECTOR(Names, Name)
size_t only_copied(size_t i, const Name *name) {
  Names v = {0};
  *Names_get(&v, i) = *name;
  return Names_size(&v);
}

// A copy from memory loads each field, at any alignment.
// CHECK-LABEL: func @copy_from_memory(
// CHECK:         %[[X:.+]] = llvm.load %arg1 {alignment = 1 : i64}
// CHECK:         %[[AT:.+]] = llvm.getelementptr %arg1[4]
// CHECK:         %[[Y:.+]] = llvm.load %[[AT]] {alignment = 1 : i64}
// CHECK:         coll.write %{{.+}}[%{{.+}}, 0], %[[X]] :
// CHECK:         coll.write %{{.+}}[%{{.+}}, 1], %[[Y]] :
MEMOPT_VECTOR(Loaded, Point)
int copy_from_memory(size_t i, const Point *from) {
  Loaded v = {0};
  *Loaded_get(&v, i) = *from;
  return Loaded_get(&v, i)->y;
}

// A copy to memory stores each field.
// CHECK-LABEL: func @copy_to_memory(
// CHECK:         %[[X:.+]] = coll.read %{{.+}}[%{{.+}}, 0] :
// CHECK:         llvm.store %[[X]], %arg1
// CHECK:         %[[Y:.+]] = coll.read %{{.+}}[%{{.+}}, 1] :
// CHECK:         %[[AT:.+]] = llvm.getelementptr %arg1[4]
// CHECK:         llvm.store %[[Y]], %[[AT]]
MEMOPT_VECTOR(Stored, Point)
void copy_to_memory(size_t i, Point *to) {
  Stored v = {0};
  Stored_get(&v, i)->y = 1;
  *to = *Stored_get(&v, i);
}

// Two elements may be one, so a copy reads all before it writes any.
// CHECK-LABEL: func @copy_between_elements(
// CHECK:         %[[X:.+]] = coll.read %{{.+}}[%{{.+}}, 0] :
// CHECK:         %[[Y:.+]] = coll.read %{{.+}}[%{{.+}}, 1] :
// CHECK:         coll.write %{{.+}}[%{{.+}}, 0], %[[X]] :
// CHECK:         coll.write %{{.+}}[%{{.+}}, 1], %[[Y]] :
MEMOPT_VECTOR(Moved, Point)
int copy_between_elements(size_t i, size_t j) {
  Moved v = {0};
  memmove(Moved_get(&v, i), Moved_get(&v, j), sizeof(Point));
  return Moved_get(&v, i)->y;
}

// A `memset` writes its byte, repeated, to each field.
// CHECK-LABEL: func @fill(
// CHECK:         %[[ONES:.+]] = llvm.mlir.constant(16843009 : i32)
// CHECK:         %[[BITS:.+]] = llvm.mul %{{.+}}, %[[ONES]]
// CHECK:         coll.write %{{.+}}[%{{.+}}, 0], %[[BITS]] :
// CHECK:         coll.write %{{.+}}[%{{.+}}, 1],
MEMOPT_VECTOR(Filled, Point)
int fill(size_t i, int byte) {
  Filled v = {0};
  memset(Filled_get(&v, i), byte, sizeof(Point));
  return Filled_get(&v, i)->y;
}

// A map's value has fields too, which leave out the key and the padding.
// CHECK-LABEL: func @fields_of_a_value(
// CHECK:         coll.new : !coll.assoc<i8, !coll.tuple<i32, f64>>
// CHECK:         coll.read %{{.+}}[%arg0, 0] :
// CHECK:         coll.read %{{.+}}[%arg0, 1] :
MEMOPT_MAP(ByLetter, char, Record)
double fields_of_a_value(char key) {
  ByLetter m = {0};
  Record *record = ByLetter_get(&m, key);
  return record->count * record->weight;
}

// A float key keeps its type, since -0 and +0 are one key.
// CHECK-LABEL: func @float_key(
// CHECK:         coll.has %{{.+}}[%arg0] : !coll.assoc<f32, none>
MEMOPT_SET(Floats, float)
bool float_key(float key) {
  Floats s = {0};
  return Floats_contains(&s, key);
}

// So does a double.
// CHECK-LABEL: func @double_key(
// CHECK:         coll.has %{{.+}}[%arg0] : !coll.assoc<f64, none>
MEMOPT_SET(Doubles, double)
bool double_key(double key) {
  Doubles s = {0};
  return Doubles_contains(&s, key);
}

// A pointer key is a number, both on its way in and out.
// CHECK-LABEL: func @pointer_key(
// CHECK:         %[[IN:.+]] = llvm.ptrtoint %arg0
// CHECK:         coll.insert %{{.+}}[%[[IN]]] : !coll.assoc<i64, none>
// CHECK:         %[[OUT:.+]] = coll.cursor.key
// CHECK:         llvm.inttoptr %[[OUT]]
MEMOPT_SET(Pointers, void *)
void *pointer_key(void *key) {
  Pointers s = {0};
  Pointers_insert(&s, key);
  return Pointers_key(&s, Pointers_first(&s));
}

// A struct key is one integer, which is loaded from where it was put together.
// CHECK-LABEL: func @struct_key(
// CHECK:         %[[KEY:.+]] = llvm.load {{.+}} -> i96
// CHECK:         coll.has %{{.+}}[%[[KEY]]] : !coll.assoc<i96, none>
typedef struct {
  int x, y, z;
} Triple;
MEMOPT_SET(Triples, Triple)
bool struct_key(int x, int y, int z) {
  Triples s = {0};
  return Triples_contains(&s, (Triple){x, y, z});
}

// A key may have up to 128 bytes.
// CHECK-LABEL: func @largest_key(
// CHECK:         coll.has {{.+}} : !coll.assoc<i1024, none>
typedef struct {
  char bytes[128];
} Digest;
MEMOPT_SET(Digests, Digest)
bool largest_key(const Digest *key) {
  Digests s = {0};
  return Digests_contains(&s, *key);
}
