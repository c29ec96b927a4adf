//===- OpEditing.h - What the transformations of MLIR share -----*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_OPEDITING_H
#define MEMOPT_LIB_TOOLS_FUZZ_OPEDITING_H

#include "Variant.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Builders.h"

namespace memopt::fuzz {

/// Whether the variant is MLIR that may be changed.
Refusal checkModule(const Variant &variant);

/// Whether `site` names an op of such a variant.
Refusal checkOp(const Variant &variant, const Site &site);

/// Adds ops before another.
class OpEditor : public mlir::ImplicitLocOpBuilder {
public:
  explicit OpEditor(mlir::Operation *at);

  mlir::Value getNumber(int64_t value);
  mlir::Value getPosition(int64_t value);

  /// Calls a function of `getOutsideCode` that yields an `i64`.
  mlir::Value callOutside(llvm::StringRef name,
                          mlir::ValueRange arguments = {});
  mlir::Value createZero() { return callOutside("memfuzz.get_zero"); }

  /// Adds a private function, with a block that is still empty.
  mlir::func::FuncOp createHelper(const llvm::Twine &name,
                                  mlir::TypeRange inputs,
                                  mlir::TypeRange results);

private:
  mlir::ModuleOp module;
};

} // namespace memopt::fuzz

#endif // MEMOPT_LIB_TOOLS_FUZZ_OPEDITING_H
