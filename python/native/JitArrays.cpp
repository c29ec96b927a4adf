//===- JitArrays.cpp - NumPy arrays as memrefs, in and out ----------------===//
//
// No element is copied. An array that is returned is a view, whose base keeps
// its memory alive: the block that the call allocated, the argument that it is
// a part of, or else the engine.
//
//===----------------------------------------------------------------------===//

#include "JitValues.h"
#include "llvm/ADT/StringExtras.h"

namespace memopt::python {

using jit::Shape;
using jit::ValueType;

template <typename Range>
static std::string spellSizes(const Range &sizes) {
  auto spellSize = [](int64_t size) {
    return size == Shape::kDynamic ? "?" : std::to_string(size);
  };
  return "(" + llvm::join(llvm::map_range(sizes, spellSize), ", ") + ")";
}

std::string spellMemRef(const ValueType &type) {
  std::string text =
      (type.isConst ? "const array[" : "array[") + spell(type.parts.front());
  if (type.shape)
    text += ", " + spellSizes(type.shape->sizes);
  if (type.shape && !type.shape->strides.empty())
    text += ", strides " + spellSizes(type.shape->strides);
  return text + "]";
}

/// Whether no two indices name one element. It is sure of that if each axis
/// steps over all of those with smaller strides.
static bool hasDistinctElements(llvm::ArrayRef<int64_t> sizes,
                                llvm::ArrayRef<int64_t> strides) {
  llvm::SmallVector<std::pair<int64_t, int64_t>> axes;
  for (auto [size, stride] : llvm::zip_equal(sizes, strides))
    if (size > 1)
      axes.emplace_back(std::abs(stride), size);
  llvm::sort(axes);
  int64_t extent = 1;
  for (auto [stride, size] : axes) {
    if (stride < extent)
      return false;
    extent += stride * (size - 1);
  }
  return true;
}

/// The strides of `buffer` in elements, if they are what `type` asks for.
static std::vector<int64_t> findStrides(const ValueType &type,
                                        const Buffer &buffer,
                                        llvm::ArrayRef<int64_t> sizes) {
  std::vector<int64_t> strides(sizes.size());
  int64_t count = 1;
  for (size_t axis = sizes.size(); axis--; count *= sizes[axis])
    strides[axis] = count;
  if (!type.shape || type.shape->strides.empty()) {
    if (!buffer.isContiguous())
      throw Misfit{PyExc_ValueError,
                   "the array is not C-contiguous; pass a copy, or give the "
                   "memref a strided layout"};
    return strides;
  }

  for (auto [axis, wanted] : llvm::enumerate(type.shape->strides)) {
    // No step is ever taken along such an axis.
    if (sizes[axis] == 1 || !count) {
      strides[axis] = wanted == Shape::kDynamic ? strides[axis] : wanted;
      continue;
    }
    if (buffer->strides && buffer->strides[axis] % buffer->itemsize)
      throw Misfit{PyExc_ValueError, "the array is not aligned"};
    if (buffer->strides)
      strides[axis] = buffer->strides[axis] / buffer->itemsize;
    if (wanted != Shape::kDynamic && wanted != strides[axis])
      throw Misfit{PyExc_ValueError,
                   "expected a stride of " + std::to_string(wanted) +
                       " elements in axis " + std::to_string(axis) + ", not " +
                       std::to_string(strides[axis])};
  }
  // The optimizer takes two indices of one memref for two elements.
  if (count && !type.isConst && !hasDistinctElements(sizes, strides))
    throw Misfit{PyExc_ValueError, "elements of the array may overlap, and the "
                                   "function may write to it"};
  return strides;
}

void Arguments::addMemRef(const ValueType &type, nb::handle value) {
  const Buffer &buffer = buffers.emplace_back(value);
  checkArray(type, buffer, value);
  if (buffer->readonly && !type.isConst)
    throw Misfit{PyExc_ValueError,
                 "the array is read-only, and the function may write to it"};
  std::vector<int64_t> sizes(buffer->shape, buffer->shape + buffer->ndim);
  if (type.shape &&
      !std::ranges::equal(type.shape->sizes, sizes, [](auto wanted, auto size) {
        return wanted == Shape::kDynamic || wanted == size;
      }))
    throw Misfit{PyExc_ValueError, "expected the shape " +
                                       spellSizes(type.shape->sizes) +
                                       ", not " + spellSizes(sizes)};
  int64_t offset = type.shape && type.shape->offset != Shape::kDynamic
                       ? type.shape->offset
                       : 0;
  auto start = reinterpret_cast<int64_t>(buffer->buf);
  // With nothing for the allocated pointer, a `memref.dealloc` does nothing.
  std::vector<int64_t> &descriptor = descriptors.emplace_back(
      std::vector<int64_t>{0, start - (offset * buffer->itemsize), offset});
  llvm::append_range(descriptor, sizes);
  llvm::append_range(descriptor, findStrides(type, buffer, sizes));
  int64_t words[] = {buffer->ndim,
                     reinterpret_cast<int64_t>(descriptor.data())};
  addBytes(words, sizeof words);
}

/// Whether `address` is within the bytes that `buffer` spans, or just past.
static bool spans(const Buffer &buffer, int64_t address) {
  auto low = reinterpret_cast<int64_t>(buffer->buf), high = low;
  if (!buffer->strides || !buffer->len)
    return low <= address && address <= high + buffer->len;
  for (int axis = 0; axis < buffer->ndim; ++axis) {
    int64_t reach = buffer->strides[axis] * (buffer->shape[axis] - 1);
    (reach < 0 ? low : high) += reach;
  }
  return low <= address && address <= high + buffer->itemsize;
}

nb::object ResultReader::readMemRef(const ValueType &type) {
  int64_t rank = 0;
  memcpy(&rank, take(sizeof rank), sizeof rank);
  std::vector<int64_t> words(3 + (2 * rank));
  size_t size = words.size() * sizeof(int64_t);
  memcpy(words.data(), take(size), size);
  const ValueType &element = type.parts.front();
  int64_t step = *element.getFixedSize(), start = words[1] + (words[2] * step);
  nb::list sizes, strides;
  for (int64_t axis = 0; axis < rank; ++axis) {
    sizes.append(words[3 + axis]);
    strides.append(words[3 + rank + axis] * step);
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr): a descriptor holds it as a word.
  auto *allocated = reinterpret_cast<void *>(words[0]);
  if (outcome.buffers.release(allocated))
    blocks[allocated] =
        nb::capsule(allocated, [](void *block) noexcept { free(block); });
  nb::list owners;
  bool isReadOnly = false;
  if (auto block = blocks.find(allocated); block != blocks.end()) {
    owners.append(block->second);
  } else {
    for (const Buffer &buffer : arguments.getBuffers()) {
      if (buffer && spans(buffer, start)) {
        // A view of it also keeps a `bytearray` from being resized.
        owners.append(own(PyMemoryView_FromObject(buffer->obj)));
        isReadOnly |= buffer->readonly;
      }
    }
  }
  // It is a global, which may be a constant, or comes from a library.
  if (owners.empty()) {
    owners.append(engine);
    isReadOnly = true;
  }
  return nb::module_::import_("memopt._jit")
      .attr("make_array")(start, sizes, strides, getDataType(element),
                          isReadOnly, owners);
}

} // namespace memopt::python
