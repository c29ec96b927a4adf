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

/// The arguments of one call, and the memory that they point to.
class Arguments {
public:
  /// Throws a `TypeError`, `ValueError` or `OverflowError` if they do not fit.
  Arguments(const jit::Signature &signature, const nb::tuple &values);

  const char *data() const { return bytes.data(); }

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
  void addFixed(const jit::ValueType &type, nb::handle value);
  void addElements(const jit::ValueType &type, nb::handle value);
  void addMap(const jit::ValueType &type, nb::handle value);
  void addAxis(const jit::ValueType &type, const Buffer &buffer,
               const jit::ValueType &element, int axis, const char *start);

  std::string bytes;
  std::deque<Buffer> buffers;
  std::deque<std::string> copies;
};

/// Returns None, the one result, or a tuple. With `arrays`, a seq of numbers
/// becomes a NumPy array.
nb::object convertResults(const jit::Signature &signature, const char *bytes,
                          const std::shared_ptr<jit::Engine> &engine,
                          bool arrays);

/// Spells a signature as Python would annotate it.
std::string spell(const jit::Signature &signature);

} // namespace memopt::python

#endif // MEMOPT_PYTHON_NATIVE_JITVALUES_H
