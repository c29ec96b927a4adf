//===- VersionedBytecode.h - The version of a dialect in bytecode -*- C++
//-*-===//
//
// Raise a dialect's version with any change that an older release would misread
// or refuse: to an op's operands or properties, or to a type or an attribute.
// Then keep new samples in test/Stored, beside the old ones.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_INTERFACES_VERSIONEDBYTECODE_H
#define MEMOPT_INTERFACES_VERSIONEDBYTECODE_H

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace memopt::detail {

struct StoredVersion : mlir::DialectVersion {
  uint64_t number = 0;
};

/// Writes `Current`, and refuses what is newer. Bytecode with no version has
/// the form of version 1. Types and attributes are stored as their text.
template <uint64_t Current>
struct VersionedBytecode : mlir::BytecodeDialectInterface {
  explicit VersionedBytecode(mlir::Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(mlir::DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(Current);
  }

  std::unique_ptr<mlir::DialectVersion>
  readVersion(mlir::DialectBytecodeReader &reader) const final {
    auto version = std::make_unique<StoredVersion>();
    if (mlir::failed(reader.readVarInt(version->number)))
      return nullptr;
    if (version->number <= Current)
      return version;
    reader.emitError() << "the file has version " << version->number
                       << " of the '" << getDialect()->getNamespace()
                       << "' dialect, but this release reads up to version "
                       << Current << "; use a newer mem-opt";
    return nullptr;
  }
};

} // namespace memopt::detail

#endif // MEMOPT_INTERFACES_VERSIONEDBYTECODE_H
