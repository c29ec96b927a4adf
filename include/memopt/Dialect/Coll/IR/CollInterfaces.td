//===- CollInterfaces.td - Ops that take a path ------------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_IR_COLLINTERFACES_TD
#define MEMOPT_DIALECT_COLL_IR_COLLINTERFACES_TD

include "mlir/IR/OpBase.td"

def PathOpInterface : OpInterface<"PathOpInterface"> {
  let cppNamespace = "::memopt::coll";
  let description = [{
    An op that works on the part of its first operand that a path names.
  }];
  let methods = [
    InterfaceMethod<"Returns the kind of each step, or its field number.",
                    "::llvm::ArrayRef<int64_t>", "getSteps">,
    InterfaceMethod<"Sets the kind of each step.", "void", "setSteps",
                    (ins "::llvm::ArrayRef<int64_t>":$steps)>,
    InterfaceMethod<"Returns the positions, keys and cursors in the path.",
                    "::mlir::OperandRange", "getIndices">,
    InterfaceMethod<"Returns the same operands, to be changed.",
                    "::mlir::MutableOperandRange", "getIndicesMutable">,
  ];
  let extraClassDeclaration = [{
    ::mlir::Value getBase() { return getOperation()->getOperand(0); }
    void setPath(PathRef path);
  }];
  let extraSharedClassDeclaration = [{
    Path getPath() { return decodePath($_op.getSteps(), $_op.getIndices()); }

    /// Returns the type that the first `depth` steps lead to.
    ::mlir::Type getTypeAt(size_t depth) {
      return getPartType($_op->getOperand(0).getType(),
                         $_op.getSteps().take_front(depth));
    }

    /// Returns the type that the whole path leads to.
    ::mlir::Type getTargetType() { return getTypeAt($_op.getSteps().size()); }
  }];
}

#endif // MEMOPT_DIALECT_COLL_IR_COLLINTERFACES_TD
