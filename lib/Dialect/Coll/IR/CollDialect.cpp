//===- CollDialect.cpp - The coll dialect ---------------------------------===//

#include "Canonicalize.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Interfaces/VersionedBytecode.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace memopt::coll;

#include "memopt/Dialect/Coll/IR/CollDialect.cpp.inc"
#include "memopt/Dialect/Coll/IR/CollInterfaces.cpp.inc"

namespace {
struct CollInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  /// Unwinding depends on the personality and the callers of its function, and
  /// a local object on where that ends.
  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const final {
    auto object = dyn_cast<RefNewOp>(op);
    return !isa<InvokeOp, ResumeOp>(op) && !(object && object.getLocal());
  }

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void CollDialect::initialize() {
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "memopt/Dialect/Coll/IR/CollOps.cpp.inc"
      >();
  addInterfaces<CollInliner, memopt::detail::VersionedBytecode<2>>();
}

Operation *CollDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

void CollDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  populateUnobservedUpdatePattern(patterns);
}

LogicalResult CollDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned argIndex,
                                                    NamedAttribute attribute) {
  if (attribute.getName() == kBorrowedAttrName &&
      isa<UnitAttr>(attribute.getValue()))
    return success();
  return op->emitOpError("argument ")
         << argIndex << " has the attribute " << attribute.getName()
         << ", but only the unit attribute '" << kBorrowedAttrName
         << "' is known";
}
