//===- MemoryModel.td - What an op does to buffers ---------*- tablegen -*-===//

#ifndef MEMOPT_INTERFACES_MEMORYMODEL_TD
#define MEMOPT_INTERFACES_MEMORYMODEL_TD

include "mlir/IR/OpBase.td"

def MemoryModelOpInterface : OpInterface<"MemoryModelOpInterface"> {
  let cppNamespace = "::memopt";
  let description = [{
    Says what MLIR's own interfaces cannot: which elements of a `memref` an op
    touches, and which value it loads or stores. A dialect implements it, or
    attaches it from outside, to have its ops optimized.
  }];
  let methods = [
    InterfaceMethod<"Describes all that the op does to memory.",
                    "::memopt::MemoryModel", "getMemoryModel">
  ];
}

#endif // MEMOPT_INTERFACES_MEMORYMODEL_TD
