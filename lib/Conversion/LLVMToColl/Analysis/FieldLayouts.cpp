//===- FieldLayouts.cpp - The coll type of each container type ------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/FieldLayouts.h"

#include "memopt/Dialect/Coll/IR/Coll.h"

#include <numeric>

using namespace mlir;

namespace memopt::coll::lift {

static int64_t getEnd(const ValueAccess &access) {
  return access.offset + access.reach + access.size;
}

/// Returns the float or pointer type with which scalars of `size` bytes between
/// `start` and `end` are accessed, if there is just one, and else an integer.
static Type chooseScalar(MLIRContext *context, ArrayRef<ValueAccess> accesses,
                         int64_t start, int64_t end, int64_t size) {
  SetVector<Type> types;
  for (const ValueAccess &access : accesses)
    if (access.size == size && access.offset >= start &&
        getEnd(access) <= end &&
        isa_and_present<FloatType, LLVM::LLVMPointerType>(access.scalar) &&
        isElementType(access.scalar))
      types.insert(access.scalar);
  return types.size() == 1 ? types.front()
                           : IntegerType::get(context, size * 8);
}

/// What variable indices reach becomes arrays, of the largest scalar that no
/// access splits.
static SmallVector<Field> findArrays(MLIRContext *context,
                                     ArrayRef<ValueAccess> accesses,
                                     int64_t stride) {
  SmallVector<std::pair<int64_t, int64_t>> ranges;
  for (const ValueAccess &access : accesses) {
    if (!access.reach)
      continue;
    if (ranges.empty() || ranges.back().second <= access.offset)
      ranges.emplace_back(access.offset, 0);
    ranges.back().second = std::max(ranges.back().second, getEnd(access));
  }
  return llvm::map_to_vector(ranges, [&](std::pair<int64_t, int64_t> range) {
    auto [start, end] = range;
    int64_t size = std::gcd<int64_t>(stride, 16);
    for (const ValueAccess &access : accesses)
      for (int64_t cut :
           {access.offset, access.offset + access.size, getEnd(access)})
        if (start < cut && cut <= end)
          size = std::gcd(size, cut - start);
    return Field{start, size, chooseScalar(context, accesses, start, end, size),
                 (end - start) / size};
  });
}

static SmallVector<Field> findFields(MLIRContext *context,
                                     ArrayRef<ValueAccess> accesses,
                                     int64_t stride) {
  const SmallVector<Field> arrays = findArrays(context, accesses, stride);
  SmallVector<Field> fields = arrays;
  std::set<int64_t> cuts;
  for (const ValueAccess &access : accesses)
    cuts.insert({access.offset, getEnd(access)});
  for (auto [start, end] : llvm::zip(cuts, llvm::drop_begin(cuts))) {
    bool isTouched = false, isScalar = false;
    for (const ValueAccess &access : accesses) {
      isTouched |= access.offset <= start && end <= getEnd(access);
      isScalar |=
          access.scalar && access.offset == start && getEnd(access) == end;
    }
    if (!isTouched || llvm::any_of(arrays, [&](const Field &array) {
          return array.offset <= start && end <= array.end();
        }))
      continue;
    // Bytes that are only copied become aligned words.
    for (int64_t offset = start; offset < end; offset = fields.back().end()) {
      int64_t size =
          isScalar ? end - start
                   : std::min<int64_t>(llvm::MinAlign(offset, 8),
                                       llvm::bit_floor(uint64_t(end - offset)));
      fields.push_back(
          {offset, size,
           chooseScalar(context, accesses, offset, offset + size, size)});
    }
  }
  llvm::sort(fields, [](const Field &a, const Field &b) {
    return a.offset < b.offset;
  });
  return fields;
}

FieldLayouts::FieldLayouts(const Plan &plan)
    : context(plan.program.module.getContext()) {
  DenseMap<const ContainerType *, SmallVector<ValueAccess>> accesses;
  DenseMap<const ContainerType *, int64_t> strides;
  DenseSet<std::tuple<const ContainerType *, int64_t, int64_t, int64_t, Type>>
      seen;
  for (const Instance *instance : plan.live) {
    for (const ValueAccess &access : instance->accesses)
      if (access.size && seen.insert({access.type, access.offset, access.reach,
                                      access.size, access.scalar})
                             .second)
        accesses[access.type].push_back(access);
    for (auto [type, stride] : instance->strides)
      strides[type] = std::gcd(strides[type], stride);
  }
  for (auto &[type, list] : accesses) {
    llvm::sort(list, [](const ValueAccess &a, const ValueAccess &b) {
      return a.offset < b.offset;
    });
    fields[type] = findFields(context, list, strides.lookup(type));
  }
}

ArrayRef<Field> FieldLayouts::getFields(const ContainerType *type) const {
  auto found = fields.find(type);
  return found == fields.end() ? ArrayRef<Field>() : found->second;
}

Type FieldLayouts::getKeyType(const ContainerType *type) const {
  Builder builder(context);
  if (!type->hasFloatKey)
    return builder.getIntegerType(type->keySize * 8);
  return type->keySize == 4 ? builder.getF32Type() : builder.getF64Type();
}

Type FieldLayouts::getCollectionType(const ContainerType *type) const {
  SmallVector<Type> parts =
      llvm::map_to_vector(getFields(type), [&](const Field &field) -> Type {
        return field.count ? ArrayType::get(context, field.count, field.scalar)
                           : field.scalar;
      });
  Type value = type->nested        ? getCollectionType(type->nested)
               : !type->valueSize  ? NoneType::get(context)
               : parts.empty()     ? IntegerType::get(context, 8)
               : parts.size() == 1 ? parts.front()
                                   : TupleType::get(context, parts);
  if (type->isTable)
    return AssocType::get(context, getKeyType(type), value, "");
  return SeqType::get(context, value, type->isQueue ? "deque" : "");
}

} // namespace memopt::coll::lift
