//===- Remainder.h - What MLIR does not hold of a module --------*- C++ -*-===//
//
// Upstream's translations lose much, so the original module is kept, and MLIR
// gets a view of it. The way back puts the new bodies into the original.
// Symbols that MLIR left alone thus keep all that they had, whether or not we
// know of it, and ops refer by number to notes on what their instructions had.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_REMAINDER_H
#define MEMOPT_LIB_TARGET_LLVMIR_REMAINDER_H

#include "memopt/Utils/ImportedAttrs.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TrackingMDRef.h"

namespace memopt::detail {

/// On a module: its remainder, as bitcode.
inline constexpr llvm::StringLiteral kRemainderAttr = "memopt.remainder";
/// Starts the names of globals that list what the remainder's code names.
inline constexpr llvm::StringLiteral kOutsidePrefix = "memopt.outside";

/// Hashes that tell whether a symbol has changed in MLIR. They are the same in
/// every process, unless the remainder keeps its bodies, and so is never saved.
struct Fingerprint {
  uint64_t properties = 0;
  uint64_t initializer = 0;
  /// Such an initializer refers to a body, and so never stays.
  bool hasBlockAddress = false;
};

class Remainder {
public:
  /// A symbol of the view, as it was imported.
  struct Symbol {
    bool isSetAside = false;
    Fingerprint fingerprint;
    /// See `countWrites`.
    uint64_t writes = 0;
    /// The attributes of a function's parameters that its op lacks.
    llvm::MDNode *lostAttributes = nullptr;
    /// The view has only a stand-in for the function's body, which has not
    /// changed. See UnchangedBodies.h.
    bool keepsBody = false;
  };

  explicit Remainder(llvm::Module &module) : module(module) {}

  /// Equal notes get one number.
  unsigned addNote(llvm::MDNode *note);
  /// Null unless `number` is one that `addNote` gave.
  llvm::MDNode *getNote(mlir::Attribute number) const;

  /// Stores all this in an attribute of `view`. Destroys the bodies that `view`
  /// has too.
  void saveTo(mlir::ModuleOp view);
  /// Reads the module that `saveTo` stored. Returns null after an error.
  static std::unique_ptr<llvm::Module> loadModule(mlir::ModuleOp view,
                                                  llvm::LLVMContext &context);
  /// Takes the notes and symbols out of a module that `loadModule` read.
  void loadTables();

  llvm::Module &module;
  llvm::StringMap<Symbol> symbols;
  /// Whether `module` keeps its bodies until the view comes back. Their order
  /// is then restored; see OriginalOrder.h.
  bool keepsBodies = false;

private:
  std::vector<llvm::TrackingMDNodeRef> notes;
  llvm::DenseMap<llvm::MDNode *, unsigned> numbers;
};

llvm::StringMap<Fingerprint> takeFingerprints(mlir::ModuleOp module,
                                              const Remainder &remainder);

/// MLIR finds symbols and types by name, so this names those that have none.
void nameUnnamed(llvm::Module &module);
/// Undoes that for the symbols.
void restoreUnnamed(llvm::Module &module);

/// The number of instructions in `function` that may write memory.
uint64_t countWrites(const llvm::Function &function);
/// Unlike `Function::deleteBody`, keeps the linkage and the metadata.
void eraseBlocks(llvm::Function &function);

inline llvm::Metadata *toMetadata(llvm::LLVMContext &context, uint64_t number) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), number));
}
inline uint64_t getNumber(const llvm::MDNode *node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(index))
      ->getZExtValue();
}
inline llvm::StringRef getString(const llvm::MDNode *node, unsigned index) {
  return llvm::cast<llvm::MDString>(node->getOperand(index))->getString();
}

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_REMAINDER_H
