//===- Numbering.h - Where a set of slots needs translations ----*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_NUMBERING_H
#define MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_NUMBERING_H

#include "memopt/Dialect/Coll/Transforms/LayoutEditor.h"

#include <map>

namespace memopt::coll {

/// What it takes to store numbers in some slots in place of keys.
struct Numbering {
  /// Leaves the IR as it is.
  Numbering(llvm::ArrayRef<Part *> slots, const LayoutAnalysis &layouts,
            const OpFrequencies &frequencies);

  /// How a scalar travels.
  enum class Form {
    Key,
    Number,
    /// A number, or else no number and the key.
    Either,
  };

  struct Translation {
    enum Kind {
      /// Yields the key's number, or a number that no collection holds.
      Find,
      /// Yields the key's number, and gives it one if it has none.
      Add,
      /// Yields the key.
      Decode,
      /// Yields the form `Either`.
      Pack,
    };

    Kind kind;
    mlir::Value value;
    /// The op before which it runs, or null for right after the definition.
    mlir::Operation *point;
    /// An earlier translation that may have found the number already.
    std::optional<unsigned> hint;
    llvm::SmallVector<mlir::OpOperand *, 2> uses;
  };

  Form getForm(mlir::Value value) const { return forms.lookup(value); }

  llvm::SetVector<Part *> slots;
  /// The slots, and all that hold them.
  llvm::SetVector<Part *> holders;
  /// The functions that get the numbering from their callers, and those that
  /// make one for each of their calls.
  llvm::SetVector<mlir::Operation *> takers, makers;
  /// The scalars that do not stay keys.
  llvm::MapVector<mlir::Value, Form> forms;
  /// Each comes after its hint.
  llvm::SmallVector<Translation, 0> translations;
  /// The keys that are numbered from the start. The first is 0, so that a zero
  /// in a slot keeps its meaning.
  /// A `DenseMap` reserves two keys for itself.
  llvm::MapVector<uint64_t, unsigned, std::map<uint64_t, unsigned>> constants;
  struct ConstantUse {
    mlir::OpOperand *use;
    unsigned number;
    bool isPacked;
  };
  llvm::SmallVector<ConstantUse> constantUses;
  /// The cycles that forget, at the start of a iteration, what the last one
  /// added.
  llvm::SetVector<const Loop *> forgetful;
  /// The slots through which the numbering could grow without bound.
  llvm::SetVector<Part *> unbounded;
  /// The cost of the lookups in the slots now, and of all that replaces them.
  double oldCost = 0, newCost = 0;
};

/// Sets `forgetful` and `unbounded`. `additions` are the uses that store a key
/// that may have no number yet; `slotOf` maps each store to its slot.
void boundGrowth(Numbering &numbering,
                 llvm::ArrayRef<mlir::OpOperand *> additions,
                 const llvm::DenseMap<mlir::OpOperand *, Part *> &slotOf,
                 const LayoutAnalysis &layouts,
                 const OpFrequencies &frequencies);

/// Retypes the slots and scalars, and inserts the translations.
void applyNumberings(llvm::ArrayRef<Numbering> numberings,
                     const LayoutAnalysis &layouts, LayoutEditor &editor);

/// Returns the assocs that have `slot` for their keys.
llvm::SmallVector<Part *> getKeyedBy(Part *slot);

} // namespace memopt::coll

#endif // MEMOPT_LIB_DIALECT_COLL_TRANSFORMS_LAYOUT_NUMBERING_H
