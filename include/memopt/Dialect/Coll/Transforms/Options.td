//===- Options.td - What the lowering passes share ---------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_COLL_TRANSFORMS_OPTIONS_TD
#define MEMOPT_DIALECT_COLL_TRANSFORMS_OPTIONS_TD

include "mlir/Pass/PassBase.td"

defvar Coll_OwnershipOptions = [
  Option<"remarks", "remarks", "bool", "true", "Report each copy in a remark">,
  Option<"cleanups", "cleanups", "bool", "true",
         "Free collections when a call unwinds, even if the module has no "
         "landing pad">,
];

defvar Coll_LoweringDialects = [
  "::memopt::coll::CollDialect", "::mlir::arith::ArithDialect",
  "::mlir::cf::ControlFlowDialect", "::mlir::func::FuncDialect",
  "::mlir::LLVM::LLVMDialect", "::mlir::scf::SCFDialect",
];

#endif // MEMOPT_DIALECT_COLL_TRANSFORMS_OPTIONS_TD
