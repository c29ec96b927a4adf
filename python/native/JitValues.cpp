//===- JitValues.cpp - Python's values in and out of a call ---------------===//
//
// Signature.h gives the layout. It is written here for a little-endian machine.
//
//===----------------------------------------------------------------------===//

#include "JitValues.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>
#include <cmath>

static_assert(std::endian::native == std::endian::little);

namespace memopt::python {

using jit::ValueType;
using llvm::APFloat;
using llvm::APInt;

template <typename T>
static T load(const char *bytes) {
  T value;
  memcpy(static_cast<void *>(&value), bytes, sizeof value);
  return value;
}

nb::object own(PyObject *object) {
  if (!object)
    throw nb::python_error();
  return nb::steal(object);
}

static bool isDouble(const ValueType &type) {
  return type.semantics == &APFloat::IEEEdouble();
}

static bool isSingle(const ValueType &type) {
  return type.semantics == &APFloat::IEEEsingle();
}

static APInt loadBits(const ValueType &type, const char *bytes) {
  llvm::SmallVector<uint64_t> words(llvm::divideCeil(*type.getFixedSize(), 8));
  memcpy(words.data(), bytes, *type.getFixedSize());
  return APInt(type.width, words);
}

static double loadFloat(const ValueType &type, const char *bytes) {
  if (isDouble(type))
    return load<double>(bytes);
  if (isSingle(type))
    return load<float>(bytes);
  APFloat value(*type.semantics, loadBits(type, bytes));
  bool isInexact = false;
  value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                &isInexact);
  return value.convertToDouble();
}

/// Extends an integer of at most 64 bits to that many.
static uint64_t loadWord(const ValueType &type, const char *bytes) {
  uint64_t word = type.width > 32   ? load<uint64_t>(bytes)
                  : type.width > 16 ? load<uint32_t>(bytes)
                  : type.width > 8  ? load<uint16_t>(bytes)
                                    : load<uint8_t>(bytes);
  if (type.kind == ValueType::Bool)
    return word != 0;
  return type.sign == ValueType::Unsigned
             ? word
             : llvm::SignExtend64(word, type.width);
}

static std::string spellAll(llvm::ArrayRef<ValueType> types);

std::string spell(const ValueType &type) {
  std::string width = std::to_string(type.width);
  switch (type.kind) {
  case ValueType::Bool:
    return "bool";
  case ValueType::Integer:
    return (type.sign == ValueType::Unsigned ? "u" : "i") + width;
  case ValueType::Float:
    return (type.semantics == &APFloat::BFloat() ? "bf" : "f") + width;
  case ValueType::Pointer:
    return (type.isConst ? "const " : "") +
           (type.parts.empty() ? "void" : spellAll(type.parts)) + " *";
  case ValueType::Tuple:
    return "tuple[" + spellAll(type.parts) + "]";
  case ValueType::Array:
    return "list[" + spellAll(type.parts) + "] of " +
           std::to_string(type.length);
  case ValueType::Seq:
    return type.text == ValueType::Numbers
               ? "list[" + spellAll(type.parts) + "]"
           : type.text == ValueType::Bytes ? "bytes"
                                           : "str";
  case ValueType::Set:
    return "set[" + spellAll(type.parts) + "]";
  case ValueType::Map:
    return "dict[" + spellAll(type.parts) + "]";
  case ValueType::MemRef:
    return spellMemRef(type);
  case ValueType::NamedTuple:
    return "tuple[...]";
  }
  llvm_unreachable("unknown kind of type");
}

static std::string spellAll(llvm::ArrayRef<ValueType> types) {
  return llvm::join(
      llvm::map_range(types, [](const ValueType &type) { return spell(type); }),
      ", ");
}

std::string spell(const jit::Signature &signature) {
  std::string results = spellAll(signature.results);
  if (signature.results.size() != 1)
    results = results.empty() ? "None" : "tuple[" + results + "]";
  return jit::getSourceName(signature.symbol) + "(" +
         spellAll(signature.arguments) + ") -> " + results;
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

Buffer::Buffer(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()) &&
      PyObject_GetBuffer(object.ptr(), &view, PyBUF_RECORDS_RO) != 0)
    PyErr_Clear();
}

Buffer::~Buffer() { PyBuffer_Release(&view); }

std::optional<ValueType> Buffer::getElementType() const {
  llvm::StringRef format = view.format ? view.format : "B";
  format = format.ltrim("@=<");
  if (format.size() != 1)
    return std::nullopt;
  unsigned width = 8 * view.itemsize;
  if (llvm::StringRef("bhilqn").contains(format))
    return ValueType::getInteger(width, ValueType::Signed);
  if (llvm::StringRef("cBHILQN").contains(format))
    return ValueType::getInteger(width, ValueType::Unsigned);
  if (format == "?")
    return ValueType::getInteger(1, ValueType::Unsigned);
  if (format == "e")
    return ValueType::getFloat(APFloat::IEEEhalf());
  if (format == "f")
    return ValueType::getFloat(APFloat::IEEEsingle());
  if (format == "d")
    return ValueType::getFloat(APFloat::IEEEdouble());
  return std::nullopt;
}

/// Whether the bits of each number of type `given` are one of type `wanted`.
static bool isSameNumber(const ValueType &wanted, const ValueType &given) {
  return wanted.kind == given.kind && wanted.width == given.width &&
         wanted.semantics == given.semantics &&
         (wanted.sign == given.sign || wanted.sign == ValueType::Signless);
}

/// Whether `type` nests `depth` levels deep everywhere, down to numbers that
/// can take those of type `element`.
static bool canTakeAxes(const ValueType &type, int depth,
                        const ValueType &element) {
  if (depth == 0)
    return type.isNumber() &&
           (type.kind == ValueType::Float || element.kind != ValueType::Float);
  return !type.isScalar() && type.kind != ValueType::Map &&
         type.kind != ValueType::NamedTuple &&
         llvm::all_of(type.parts, [&](const ValueType &part) {
           return canTakeAxes(part, depth - 1, element);
         });
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

namespace {
/// A value of a type that holds itself may be of any depth, or hold itself.
struct DepthGuard {
  DepthGuard() {
    if (Py_EnterRecursiveCall(" while converting a recursive tuple"))
      throw nb::python_error();
  }
  DepthGuard(const DepthGuard &) = delete;
  ~DepthGuard() { Py_LeaveRecursiveCall(); }
};
} // namespace

static std::string getTypeName(nb::handle value) {
  return Py_TYPE(value.ptr())->tp_name;
}

[[noreturn]] static void refuse(const ValueType &type, nb::handle value) {
  throw Misfit{PyExc_TypeError,
               "expected " + spell(type) + ", not " + getTypeName(value)};
}

[[noreturn]] static void refuseRange(const ValueType &type,
                                     const std::string &value) {
  throw Misfit{PyExc_OverflowError,
               value + " is out of range for " + spell(type)};
}

static void checkLength(const ValueType &type, uint64_t length) {
  uint64_t wanted =
      type.kind == ValueType::Tuple ? type.parts.size() : type.length;
  if (length != wanted)
    throw Misfit{PyExc_ValueError, "expected " + std::to_string(wanted) +
                                       " elements, not " +
                                       std::to_string(length)};
}

static const ValueType &getPart(const ValueType &type, size_t position) {
  return type.parts[type.kind == ValueType::Tuple ? position : 0];
}

static bool isInstance(nb::handle value, const char *abstractClass) {
  return nb::isinstance(
      value, nb::module_::import_("collections.abc").attr(abstractClass));
}

/// The buffer of NumPy's masked array shows the masked elements like any other.
static void refuseMasked(nb::handle value) {
  if (nb::hasattr(value, "mask") && nb::hasattr(value, "filled"))
    throw Misfit{PyExc_TypeError, "the array has a mask; pass its filled()"};
}

/// NumPy's narrow and wide complex numbers are no `complex`, and as a float
/// they lose their imaginary part.
static bool isComplex(nb::handle value) {
  if (PyFloat_Check(value.ptr()))
    return false;
  Buffer scalar(value);
  return PyComplex_Check(value.ptr()) ||
         (scalar && llvm::StringRef(scalar->format).contains('Z'));
}

/// A range or a broadcast array can be far larger than the memory. This makes
/// that a `MemoryError`, before any is filled.
static void makeRoom(std::string &bytes, const ValueType &element,
                     uint64_t count) {
  uint64_t size = element.getFixedSize().value_or(sizeof count);
  if (size && count > (bytes.max_size() - bytes.size()) / size)
    throw std::bad_alloc();
  bytes.reserve(bytes.size() + (count * size));
}

void Arguments::addBytes(const void *start, size_t size) {
  bytes.append(static_cast<const char *>(start), size);
}

void Arguments::addInteger(const ValueType &type, uint64_t bits,
                           bool isNegative) {
  bool fits =
      isNegative
          ? type.sign != ValueType::Unsigned &&
                llvm::isIntN(type.width, int64_t(bits))
          : llvm::isUIntN(type.width - (type.sign == ValueType::Signed), bits);
  if (!fits)
    refuseRange(type, isNegative ? std::to_string(int64_t(bits))
                                 : std::to_string(bits));
  size_t size = *type.getFixedSize();
  addBytes(&bits, std::min(size, sizeof bits));
  if (size > sizeof bits)
    bytes.append(size - sizeof bits, isNegative ? -1 : 0);
}

void Arguments::addInteger(const ValueType &type, nb::handle value) {
  nb::object integer = nb::steal(PyNumber_Index(value.ptr()));
  if (!integer) {
    if (!PyErr_ExceptionMatches(PyExc_TypeError))
      throw nb::python_error();
    PyErr_Clear();
    // NumPy's booleans are no integers.
    Buffer scalar(value);
    if (!scalar || scalar->ndim || llvm::StringRef(scalar->format) != "?")
      refuse(type, value);
    return addInteger(type, PyObject_IsTrue(value.ptr()), false);
  }
  int overflow = 0;
  int64_t word = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (!overflow)
    return addInteger(type, word, word < 0);

  bool isNegative = overflow < 0;
  nb::object magnitude = isNegative ? ~integer : integer;
  auto width = nb::cast<uint64_t>(magnitude.attr("bit_length")());
  if ((isNegative && type.sign == ValueType::Unsigned) ||
      width + (isNegative || type.sign == ValueType::Signed) > type.width)
    refuseRange(type, width <= 256
                          ? nb::str(integer).c_str()
                          : "an integer of " + std::to_string(width) + " bits");
  nb::bytes encoded(integer.attr("to_bytes")(*type.getFixedSize(), "little",
                                             nb::arg("signed") = isNegative));
  addBytes(encoded.data(), encoded.size());
}

void Arguments::addFloat(const ValueType &type, double value) {
  if (isDouble(type))
    return addBytes(&value, sizeof value);
  if (float single = value; isSingle(type) && std::isfinite(single))
    return addBytes(&single, sizeof single);
  APFloat converted(value);
  bool isInexact = false;
  if (converted.convert(*type.semantics, APFloat::rmNearestTiesToEven,
                        &isInexact) &
      APFloat::opOverflow)
    refuseRange(type, nb::repr(nb::float_(value)).c_str());
  addBytes(converted.bitcastToAPInt().getRawData(), *type.getFixedSize());
}

void checkArray(const ValueType &type, const Buffer &buffer, nb::handle value) {
  if (!buffer || llvm::StringRef(buffer->format).contains('O'))
    refuse(type, value);
  refuseMasked(value);
  std::optional<ValueType> element = buffer.getElementType();
  if (!type.parts.empty() &&
      !(element && isSameNumber(type.parts.front(), *element)))
    throw Misfit{PyExc_TypeError,
                 "expected an array of " + spell(type.parts.front()) +
                     ", not of " +
                     (element ? spell(*element) : "such elements")};
  if (element && reinterpret_cast<uintptr_t>(buffer->buf) % buffer->itemsize)
    throw Misfit{PyExc_ValueError, "the array is not aligned"};
}

void Arguments::addPointer(const ValueType &type, nb::handle value) {
  const ValueType *pointee = type.parts.empty() ? nullptr : &type.parts.front();
  const void *address = nullptr;
  if (nb::isinstance<Pointer>(value)) {
    address = nb::cast<Pointer &>(value).address;
  } else if (nb::isinstance<nb::str>(value) ||
             nb::isinstance<nb::bytes>(value)) {
    if (pointee && pointee->width != 8)
      refuse(type, value);
    nb::bytes text(nb::isinstance<nb::str>(value) ? value.attr("encode")()
                                                  : nb::borrow(value));
    address = copies.emplace_back(text.c_str(), text.size()).c_str();
  } else if (PyList_Check(value.ptr()) || PyTuple_Check(value.ptr())) {
    if (!pointee || !type.isConst)
      throw Misfit{PyExc_TypeError,
                   "a " + getTypeName(value) +
                       " can stand only for a pointer to const numbers, not "
                       "for " +
                       spell(type) + "; pass a NumPy array"};
    std::string before = std::exchange(bytes, "");
    // Storage on the heap is aligned for every number.
    bytes.reserve(bytes.capacity() + 1);
    size_t position = 0;
    for (nb::handle element : value)
      addAt(*pointee, element, position++);
    address = copies.emplace_back(std::exchange(bytes, before)).data();
  } else if (!value.is_none()) {
    const Buffer &buffer = buffers.emplace_back(value);
    checkArray(type, buffer, value);
    if (!buffer.isContiguous())
      throw Misfit{PyExc_ValueError, "the array is not C-contiguous"};
    if (buffer->readonly && !type.isConst)
      throw Misfit{PyExc_ValueError,
                   "the array is read-only, but the pointer is not to const"};
    address = buffer->buf;
  }
  addBytes(static_cast<const void *>(&address), sizeof address);
}

void Arguments::addAxis(const ValueType &type, const Buffer &buffer,
                        const ValueType &element, int axis, const char *start) {
  if (axis == buffer->ndim) {
    if (element.kind == ValueType::Float)
      return addFloat(type, loadFloat(element, start));
    uint64_t word = loadWord(element, start);
    bool isNegative = element.sign == ValueType::Signed && int64_t(word) < 0;
    if (type.kind == ValueType::Float)
      return addFloat(type, isNegative ? double(int64_t(word)) : double(word));
    return addInteger(type, word, isNegative);
  }
  uint64_t length = buffer->shape[axis], position = 0;
  if (type.kind == ValueType::Tuple || type.kind == ValueType::Array) {
    checkLength(type, length);
  } else {
    addBytes(&length, sizeof length);
    makeRoom(bytes, type.parts.front(), length);
  }
  ptrdiff_t stride = buffer->strides[axis];
  if (stride == buffer->itemsize && element.kind != ValueType::Bool &&
      llvm::all_of(type.parts, [&](const ValueType &part) {
        return isSameNumber(part, element);
      }))
    return addBytes(start, length * stride);
  try {
    for (; position < length; ++position, start += stride)
      addAxis(getPart(type, position), buffer, element, axis + 1, start);
  } catch (Misfit &misfit) {
    misfit.path.insert(0, "[" + std::to_string(position) + "]");
    throw;
  }
}

/// The short way for most elements: a 64-bit number from an `int` or `float`,
/// or a tuple of those. Returns false, and adds nothing, for any other.
bool Arguments::addPlain(const ValueType &type, PyObject *value) {
  constexpr size_t kMostFields = 8;
  auto convert = [](const ValueType &type, PyObject *value, int64_t &word) {
    if (type.width != 64)
      return false;
    if (type.kind == ValueType::Float && PyFloat_CheckExact(value)) {
      word = std::bit_cast<int64_t>(PyFloat_AS_DOUBLE(value));
      return true;
    }
    if (type.kind != ValueType::Integer || !PyLong_CheckExact(value))
      return false;
    int overflow = 0;
    word = PyLong_AsLongLongAndOverflow(value, &overflow);
    return !overflow && (word >= 0 || type.sign != ValueType::Unsigned);
  };
  int64_t words[kMostFields];
  size_t count = 1;
  if (type.kind == ValueType::Tuple && PyTuple_CheckExact(value)) {
    count = PyTuple_GET_SIZE(value);
    if (count != type.parts.size() || count > kMostFields)
      return false;
    for (size_t field = 0; field < count; ++field)
      if (!convert(type.parts[field], PyTuple_GET_ITEM(value, field),
                   words[field]))
        return false;
  } else if (!convert(type, value, words[0])) {
    return false;
  }
  addBytes(words, count * sizeof *words);
  return true;
}

template <typename Index>
void Arguments::addAt(const ValueType &type, nb::handle value, Index index) {
  if (addPlain(type, value.ptr()))
    return;
  try {
    add(type, value);
  } catch (Misfit &misfit) {
    misfit.path.insert(0, "[" + std::string(nb::repr(nb::cast(index)).c_str()) +
                              "]");
    throw;
  }
}

void Arguments::addFixed(const ValueType &type, nb::handle value) {
  nb::object parts = own(PySequence_Tuple(value.ptr()));
  size_t length = PyTuple_GET_SIZE(parts.ptr());
  checkLength(type, length);
  for (size_t position = 0; position < length; ++position)
    addAt(getPart(type, position), PyTuple_GET_ITEM(parts.ptr(), position),
          position);
}

// Converting an element can run any code, so a count is known only afterwards.

void Arguments::addElements(const ValueType &type, nb::handle value) {
  uint64_t count = 0, start = bytes.size();
  addBytes(&count, sizeof count);
  makeRoom(bytes, type.parts.front(), nb::len(value));
  if (PyList_CheckExact(value.ptr()))
    for (; count < size_t(PyList_GET_SIZE(value.ptr())); ++count)
      addAt(type.parts.front(), nb::borrow(PyList_GET_ITEM(value.ptr(), count)),
            count);
  else
    for (nb::handle element : value)
      addAt(type.parts.front(), element, count++);
  memcpy(&bytes[start], &count, sizeof count);
}

void Arguments::addMap(const ValueType &type, nb::handle value) {
  if (!PyDict_Check(value.ptr()) && !isInstance(value, "Mapping"))
    refuse(type, value);
  uint64_t count = 0, start = bytes.size();
  addBytes(&count, sizeof count);
  for (nb::handle item : value.attr("items")()) {
    auto pair =
        nb::steal<nb::tuple>(own(PySequence_Tuple(item.ptr())).release());
    if (pair.size() != 2)
      refuse(type, value);
    nb::object key = pair[0], element = pair[1];
    try {
      if (!addPlain(type.parts[0], key.ptr()))
        add(type.parts[0], key);
    } catch (Misfit &misfit) {
      misfit.path.insert(0, ", in a key");
      throw;
    }
    addAt(type.parts[1], element, nb::handle(key));
    ++count;
  }
  memcpy(&bytes[start], &count, sizeof count);
}

void Arguments::add(const ValueType &type, nb::handle value) {
  if (type.kind == ValueType::Bool || type.kind == ValueType::Integer)
    return addInteger(type, value);
  if (type.kind == ValueType::Pointer)
    return addPointer(type, value);
  if (type.kind == ValueType::Map)
    return addMap(type, value);
  if (type.kind == ValueType::MemRef)
    return addMemRef(type, value);
  if (type.kind == ValueType::NamedTuple) {
    DepthGuard guard;
    return add(signature.namedTuples[type.length], value);
  }
  if (type.text != ValueType::Numbers && nb::isinstance<nb::str>(value))
    return add(type, own(PyUnicode_AsEncodedString(value.ptr(), "utf-8",
                                                   "surrogateescape")));
  if (type.kind == ValueType::Float) {
    if (isComplex(value))
      refuse(type, value);
    double real = PyFloat_AsDouble(value.ptr());
    if (real != -1 || !PyErr_Occurred())
      return addFloat(type, real);
    if (!PyErr_ExceptionMatches(PyExc_TypeError))
      throw nb::python_error();
    PyErr_Clear();
    refuse(type, value);
  }

  bool isSet = type.kind == ValueType::Set;
  if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr()) &&
      !(isSet && PyAnySet_Check(value.ptr()))) {
    Buffer buffer(value);
    if (buffer && buffer->ndim == 0)
      refuse(type, value);
    if (buffer)
      refuseMasked(value);
    if (std::optional<ValueType> element =
            buffer && buffer->strides ? buffer.getElementType() : std::nullopt;
        element && canTakeAxes(type, buffer->ndim, *element))
      return addAxis(type, buffer, *element, 0,
                     static_cast<const char *>(buffer->buf));
    if (nb::isinstance<nb::str>(value) || !isInstance(value, "Collection") ||
        isInstance(value, "Mapping") || PyAnySet_Check(value.ptr()))
      refuse(type, value);
  }
  if (isSet || type.kind == ValueType::Seq)
    return addElements(type, value);
  addFixed(type, value);
}

Arguments::Arguments(const jit::Signature &signature, const nb::tuple &values)
    : signature(signature) {
  size_t wanted = signature.arguments.size(), position = 0;
  if (values.size() != wanted)
    nb::raise_type_error("%s takes %zu argument%s, not %zu",
                         spell(signature).c_str(), wanted,
                         wanted == 1 ? "" : "s", values.size());
  try {
    for (; position < wanted; ++position)
      add(signature.arguments[position], values[position]);
  } catch (const Misfit &misfit) {
    PyErr_Format(misfit.exception, "%s(), argument %zu%s: %s",
                 jit::getSourceName(signature.symbol).c_str(), position + 1,
                 misfit.path.c_str(), misfit.message.c_str());
    throw nb::python_error();
  }
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

std::string getDataType(const ValueType &type) {
  std::string width = std::to_string(type.width);
  if (type.kind == ValueType::Bool)
    return "bool";
  if (!llvm::is_contained({8, 16, 32, 64}, type.width))
    return "";
  if (type.kind == ValueType::Integer)
    return (type.sign == ValueType::Unsigned ? "uint" : "int") + width;
  bool isIEEE = type.semantics && type.semantics != &APFloat::BFloat();
  return isIEEE ? "float" + width : "";
}

nb::object ResultReader::readScalar(const ValueType &type) {
  const char *bytes = take(*type.getFixedSize());
  if (type.kind == ValueType::Float)
    return own(PyFloat_FromDouble(loadFloat(type, bytes)));
  if (type.kind == ValueType::Bool)
    return nb::bool_(loadWord(type, bytes) != 0);
  if (type.kind == ValueType::Pointer) {
    void *address = load<void *>(bytes);
    return address ? nb::cast(Pointer{address, engine}) : nb::none();
  }
  bool isSigned = type.sign != ValueType::Unsigned;
  if (type.width > 64)
    return own(PyLong_FromString(
        llvm::toString(loadBits(type, bytes), 16, isSigned).c_str(), nullptr,
        16));
  uint64_t word = loadWord(type, bytes);
  return own(isSigned ? PyLong_FromLongLong(word)
                      : PyLong_FromUnsignedLongLong(word));
}

nb::object ResultReader::readTuple(llvm::ArrayRef<ValueType> types) {
  nb::object tuple = own(PyTuple_New(types.size()));
  for (auto [position, type] : llvm::enumerate(types))
    PyTuple_SET_ITEM(tuple.ptr(), position, read(type).release().ptr());
  return tuple;
}

nb::object ResultReader::readList(const ValueType &element, uint64_t length) {
  if (std::string name = arrays ? getDataType(element) : ""; !name.empty()) {
    nb::object array =
        nb::module_::import_("numpy").attr("empty")(length, name);
    Buffer buffer(array);
    memcpy(buffer->buf, take(buffer->len), buffer->len);
    return array;
  }
  nb::object list = own(PyList_New(length));
  for (uint64_t position = 0; position < length; ++position)
    PyList_SET_ITEM(list.ptr(), position, read(element).release().ptr());
  return list;
}

/// A list cannot be a key in Python, so a seq of numbers becomes a tuple.
nb::object ResultReader::readKey(const ValueType &type) {
  if (type.isScalar() || type.text != ValueType::Numbers)
    return read(type);
  if (type.kind == ValueType::NamedTuple)
    return readKey(signature.namedTuples[type.length]);
  bool isSeq = type.kind == ValueType::Seq;
  uint64_t length =
      isSeq ? load<uint64_t>(take(sizeof(uint64_t))) : type.parts.size();
  nb::object tuple = own(PyTuple_New(length));
  for (uint64_t position = 0; position < length; ++position)
    PyTuple_SET_ITEM(tuple.ptr(), position,
                     readKey(type.parts[isSeq ? 0 : position]).release().ptr());
  return tuple;
}

nb::object ResultReader::read(const ValueType &type) {
  if (type.isScalar())
    return readScalar(type);
  if (type.kind == ValueType::Tuple)
    return readTuple(type.parts);
  if (type.kind == ValueType::Array)
    return readList(type.parts.front(), type.length);
  if (type.kind == ValueType::MemRef)
    return readMemRef(type);
  if (type.kind == ValueType::NamedTuple) {
    DepthGuard guard;
    return read(signature.namedTuples[type.length]);
  }
  auto count = load<uint64_t>(take(sizeof(uint64_t)));
  if (type.text == ValueType::Bytes)
    return nb::bytes(take(count), count);
  if (type.text == ValueType::UTF8)
    return own(PyUnicode_DecodeUTF8(take(count), count, "surrogateescape"));
  if (type.kind == ValueType::Seq)
    return readList(type.parts.front(), count);
  bool isSet = type.kind == ValueType::Set;
  nb::object result = own(isSet ? PySet_New(nullptr) : PyDict_New());
  while (count--) {
    nb::object key = readKey(type.parts[0]);
    if (isSet ? PySet_Add(result.ptr(), key.ptr())
              : PyDict_SetItem(result.ptr(), key.ptr(),
                               read(type.parts[1]).ptr()))
      throw nb::python_error();
  }
  return result;
}

nb::object ResultReader::readAll() {
  if (signature.results.empty())
    return nb::none();
  return signature.results.size() == 1 ? read(signature.results.front())
                                       : readTuple(signature.results);
}

} // namespace memopt::python
