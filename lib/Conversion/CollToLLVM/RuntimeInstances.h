//===- RuntimeInstances.h - The runtime, for each type ----------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H
#define MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H

#include "Layouts.h"
#include "memopt/Conversion/CollToLLVM/CollToLLVM.h"
#include "memopt/RuntimeLibrary/Bitcode.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <deque>

namespace memopt::coll {

/// How an op such as `coll.sort` orders the elements of a seq.
struct Order {
  bool operator==(const Order &) const = default;

  mlir::Type seq;
  bool isDescending;
  /// As in the op.
  mlir::FlatSymbolRefAttr callee;
  mlir::Type key;
  llvm::SmallVector<mlir::Type> captures;
};

/// What a function of the runtime is specialized for: a collection, for one of
/// Export{Seq,Assoc}.cpp; an order, for one of ExportOrder.cpp; or nothing, for
/// one of Support.cpp.
using Subject = llvm::PointerUnion<mlir::Type, const Order *>;

/// Adds to a module the functions and strings that its lowered ops need.
class Runtime {
public:
  Runtime(mlir::ModuleOp module, Layouts &layouts,
          const ConvertCollToLLVMOptions &options, bool isForHost);

  Layouts &getLayouts() { return layouts; }
  const ConvertCollToLLVMOptions &getOptions() const { return options; }

  /// Returns the one copy of `order`.
  const Order *intern(const Order &order);

  mlir::LLVM::LLVMFuncOp getFunction(Subject subject, llvm::StringRef name);

  /// Returns the program's function `name`, and declares it if need be.
  mlir::Operation *declare(llvm::StringRef name,
                           mlir::LLVM::LLVMFunctionType type);

  /// Returns a read-only array with the `size` elements of `value`.
  mlir::LLVM::GlobalOp getConstant(mlir::Attribute value, mlir::Type element,
                                   uint64_t size);

  /// Returns the helper `name` for `subject`. The first time, `buildBody` fills
  /// in its entry block.
  mlir::LLVM::LLVMFuncOp
  getHelper(Subject subject, llvm::StringRef name,
            mlir::LLVM::LLVMFunctionType signature,
            llvm::function_ref<void(mlir::LLVM::LLVMFuncOp)> buildBody);

  /// The alias scope of loads of nested headers. No store of a plain element
  /// changes one; told that, LLVM keeps a row's in registers while it is
  /// written.
  mlir::ArrayAttr getHeaderScopes();

  /// Returns a C string that holds the file, line and column of `loc`.
  mlir::LLVM::GlobalOp getSite(mlir::Location loc);

  mlir::LLVM::LLVMFuncOp lookup(mlir::FlatSymbolRefAttr name) {
    return symbols.lookup<mlir::LLVM::LLVMFuncOp>(name.getAttr());
  }

private:
  mlir::Operation *findOriginal(Subject subject, llvm::StringRef name);
  mlir::Operation *resolve(Subject subject, llvm::StringRef name);
  mlir::Operation *instantiate(Subject subject, mlir::Operation *original);
  mlir::Operation *declare(mlir::LLVM::LLVMFuncOp original);
  void bindCall(Subject subject, mlir::LLVM::CallOp call);
  std::optional<uint64_t> getLayoutConstant(Subject subject,
                                            llvm::StringRef name);
  void insert(mlir::Operation *symbol, Subject subject, llvm::StringRef name);
  void moveAside(llvm::StringRef libcName);

  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  Layouts &layouts;
  const ConvertCollToLLVMOptions &options;
  /// Otherwise only the portable parts of the runtime serve.
  bool isForHost;

  std::deque<Order> orders;
  llvm::DenseMap<mlir::Attribute, mlir::LLVM::GlobalOp> constants;
  llvm::StringMap<mlir::OwningOpRef<mlir::ModuleOp>> originals;
  llvm::DenseMap<Subject, unsigned> numbers;
  llvm::DenseMap<Subject, llvm::StringMap<mlir::Operation *>> instances;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> tables;
  llvm::StringMap<mlir::LLVM::GlobalOp> sites;
  mlir::ArrayAttr headerScopes;
};

} // namespace memopt::coll

#endif // MEMOPT_LIB_CONVERSION_COLLTOLLVM_RUNTIMEINSTANCES_H
