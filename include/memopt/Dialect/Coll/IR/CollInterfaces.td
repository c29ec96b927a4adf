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

def OrderOpInterface : OpInterface<"OrderOpInterface"> {
  let cppNamespace = "::memopt::coll";
  let description = [{
    An op that compares the elements of a seq, in the way of `coll.sort`.
  }];
  let methods = [
    InterfaceMethod<"Returns the element that the op takes, or null.",
                    "::mlir::Value", "getValue">,
    InterfaceMethod<"Returns what the callee takes after the elements.",
                    "::mlir::OperandRange", "getCaptures">,
    InterfaceMethod<"Returns the same operands, to be changed.",
                    "::mlir::MutableOperandRange", "getCapturesMutable">,
    InterfaceMethod<"", "bool", "getStable">,
    InterfaceMethod<"", "bool", "getDescending">,
    InterfaceMethod<"Returns the function that stands for the region, or null.",
                    "::mlir::FlatSymbolRefAttr", "getCalleeAttr">,
    InterfaceMethod<"", "void", "setCalleeAttr",
                    (ins "::mlir::FlatSymbolRefAttr":$callee)>,
    InterfaceMethod<"Returns the type of the key that it yields, or null.",
                    "::mlir::TypeAttr", "getKeyTypeAttr">,
    InterfaceMethod<"", "void", "setKeyTypeAttr",
                    (ins "::mlir::TypeAttr":$type)>,
  ];
}

#endif // MEMOPT_DIALECT_COLL_IR_COLLINTERFACES_TD
