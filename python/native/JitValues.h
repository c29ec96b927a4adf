//===- JitValues.h - Python's values in and out of a call -------*- C++ -*-===//

#ifndef MEMOPT_PYTHON_NATIVE_JITVALUES_H
#define MEMOPT_PYTHON_NATIVE_JITVALUES_H

#include "Module.h"
#include "memopt/ExecutionEngine/Engine.h"

#include <deque>

namespace memopt::python {

/// An address that compiled code has returned. It may point into that code's
/// own data, and so keeps it alive.
struct Pointer {
  void *address;
  std::shared_ptr<jit::Engine> engine;
};

/// A value does not fit. Each level that this passes adds its index to `path`.
struct Misfit {
  PyObject *exception;
  std::string message, path;
};

/// Takes over a new reference, or throws if there is none.
nb::object own(PyObject *object);

/// The memory of an object with the buffer protocol, while it cannot move.
class Buffer {
public:
  explicit Buffer(nb::handle object);
  Buffer(const Buffer &) = delete;
  ~Buffer();

  explicit operator bool() const { return view.obj; }
  const Py_buffer *operator->() const { return &view; }
  bool isContiguous() const { return PyBuffer_IsContiguous(&view, 'C'); }
  /// The type of the elements, if they are plain numbers.
  std::optional<jit::ValueType> getElementType() const;

private:
  Py_buffer view = {};
};

/// Throws a `Misfit` unless `buffer`, which is that of `value`, is aligned and
/// has the elements that `type`, a pointer or a memref, asks for.
void checkArray(const jit::ValueType &type, const Buffer &buffer,
                nb::handle value);

/// The arguments of one call, and the memory that they point to.
class Arguments {
public:
  /// Throws a `TypeError`, `ValueError` or `OverflowError` if they do not fit.
  Arguments(const jit::Signature &signature, const nb::tuple &values);

  const char *data() const { return bytes.data(); }
  /// The arrays that are passed in place.
  const std::deque<Buffer> &getBuffers() const { return buffers; }

private:
  void add(const jit::ValueType &type, nb::handle value);
  template <typename Index>
  void addAt(const jit::ValueType &type, nb::handle value, Index index);
  bool addPlain(const jit::ValueType &type, PyObject *value);
  void addBytes(const void *start, size_t size);
  void addInteger(const jit::ValueType &type, nb::handle value);
  void addInteger(const jit::ValueType &type, uint64_t bits, bool isNegative);
  void addFloat(const jit::ValueType &type, double value);
  void addPointer(const jit::ValueType &type, nb::handle value);
  void addMemRef(const jit::ValueType &type, nb::handle value);
  void addFixed(const jit::ValueType &type, nb::handle value);
  void addElements(const jit::ValueType &type, nb::handle value);
  void addMap(const jit::ValueType &type, nb::handle value);
  void addAxis(const jit::ValueType &type, const Buffer &buffer,
               const jit::ValueType &element, int axis, const char *start);

  const jit::Signature &signature;
  std::string bytes;
  std::deque<Buffer> buffers;
  std::deque<std::string> copies;
  std::deque<std::vector<int64_t>> descriptors;
};

/// Converts the results of one call.
class ResultReader {
public:
  /// With `arrays`, a seq of numbers becomes a NumPy array.
  ResultReader(const jit::Signature &signature, const Arguments &arguments,
               jit::Outcome &outcome,
               const std::shared_ptr<jit::Engine> &engine, bool arrays)
      : signature(signature), arguments(arguments), outcome(outcome),
        engine(engine), arrays(arrays), next(outcome.results.get()) {}

  /// Returns None, the one result, or a tuple.
  nb::object readAll();

private:
  nb::object read(const jit::ValueType &type);
  nb::object readScalar(const jit::ValueType &type);
  nb::object readKey(const jit::ValueType &type);
  nb::object readTuple(llvm::ArrayRef<jit::ValueType> types);
  nb::object readList(const jit::ValueType &element, uint64_t length);
  nb::object readMemRef(const jit::ValueType &type);
  const char *take(uint64_t size) { return std::exchange(next, next + size); }

  const jit::Signature &signature;
  const Arguments &arguments;
  jit::Outcome &outcome;
  const std::shared_ptr<jit::Engine> &engine;
  bool arrays;
  const char *next;
  /// The owner of each block that the call allocated, and has returned.
  llvm::DenseMap<void *, nb::object> blocks;
};

/// Returns NumPy's name for `type`, or nothing if it has none.
std::string getDataType(const jit::ValueType &type);

std::string spell(const jit::ValueType &type);
std::string spellMemRef(const jit::ValueType &type);

/// Spells a signature as Python would annotate it.
std::string spell(const jit::Signature &signature);

} // namespace memopt::python

#endif // MEMOPT_PYTHON_NATIVE_JITVALUES_H
