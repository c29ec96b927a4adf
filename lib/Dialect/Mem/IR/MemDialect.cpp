//===- MemDialect.cpp - The mem dialect and its generated classes ---------===//

#include "OpParts.h"
#include "memopt/Interfaces/VersionedBytecode.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt::mem;
using namespace memopt::mem::detail;

#include "memopt/Dialect/Mem/IR/MemDialect.cpp.inc"
#include "memopt/Dialect/Mem/IR/MemEnums.cpp.inc"
#include "memopt/Dialect/Mem/IR/MemInterfaces.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "memopt/Dialect/Mem/IR/MemAttrs.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "memopt/Dialect/Mem/IR/MemTypes.cpp.inc"
#define GET_OP_CLASSES
#include "memopt/Dialect/Mem/IR/MemOps.cpp.inc"

void MemDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "memopt/Dialect/Mem/IR/MemAttrs.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "memopt/Dialect/Mem/IR/MemTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "memopt/Dialect/Mem/IR/MemOps.cpp.inc"
      >();
  addInterfaces<memopt::detail::VersionedBytecode<1>>();
}
