//===- Rewriter.h - Replace an instance's containers ------------*- C++ -*-===//

#ifndef MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_REWRITER_H
#define MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_REWRITER_H

#include "memopt/Conversion/LLVMToColl/Analysis/FieldLayouts.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace memopt::coll::lift {

/// A shape with its values.
struct Place {
  Shape shape;
  /// One for each step, and then the variable part of the offset, if any.
  llvm::SmallVector<mlir::Value, 2> parts;
  /// Whether a pointer leads here. Null if it has no other place.
  mlir::Value guard;
};
using Places = llvm::SmallVector<Place, 1>;

/// The types of the `parts` of a place.
llvm::SmallVector<mlir::Type> getPartTypes(const Instance &instance,
                                           const Shape &shape,
                                           const FieldLayouts &layouts);

/// Emits the `coll` ops for single places. Each root is a variable.
class ElementBuilder : public mlir::ImplicitLocOpBuilder {
public:
  ElementBuilder(const Instance &instance, const FieldLayouts &layouts,
                 Program &program);

  mlir::Value word(int64_t number);
  /// Yields the same bits as another type of that size.
  mlir::Value convert(mlir::Value value, mlir::Type type);

  /// Replaces the uses of a position or a key, and keeps equal paths equal.
  void replacePart(mlir::Value part, mlir::Value replacement);

  mlir::Value load(const Place &place, mlir::Type type);
  void store(const Place &place, mlir::Value value);
  /// Where a place is not in an entry, its pointer is used.
  void copy(const Place &to, mlir::Value toPointer, const Place &from,
            mlir::Value fromPointer, int64_t size);
  void fill(const Place &place, mlir::Value byte, int64_t size);

  /// Does what `access` does to the container at `self`. `key` is the one that
  /// it takes, or that its cursor was found for. Returns its result; for an
  /// entry, the last step of the way there.
  mlir::Value apply(Access access, const Place &self, const Place &other,
                    mlir::Value key);

  llvm::SmallVector<mlir::Value> variables;

protected:
  const Instance &instance;
  const FieldLayouts &layouts;
  Program &program;

private:
  /// A part of a root.
  struct Part {
    mlir::Value variable;
    Path path;

    Part operator/(Step step) const;
  };
  /// A scalar of an entry, or its key.
  struct Piece {
    /// From the start of the access, so it may be negative.
    int64_t offset, size;
    mlir::Type type;
    Part part;
    bool isKey;
  };

  mlir::Value toIndex(mlir::Value word);
  Part getPart(const Place &place, int root);
  llvm::SmallVector<Piece> getPieces(const Place &place, int64_t size);
  mlir::Value read(const Piece &piece, const Place &place);
  mlir::Value readBits(const Place &place, int64_t offset, int64_t size,
                       mlir::Type type);

  template <typename Op>
  mlir::Value query(const Part &part, llvm::ArrayRef<mlir::Value> extras = {});
  template <typename Op>
  Op change(const Part &part, llvm::ArrayRef<mlir::Value> extras = {});
  mlir::Value get(const Part &part);
  mlir::Value take(const Part &part);
  void set(const Part &part, mlir::Value value);

  llvm::DenseMap<mlir::Value, mlir::Value> indices;
};

/// A call that passes roots, once the choice of places is made.
struct PlacedCall {
  mlir::Operation *op;
  const Call *call;
  /// A placeholder whose operands are the callee's arguments, but for the
  /// roots.
  mlir::Operation *arguments;
};

/// Rewrites each use of a pointer to a root, but for the calls that it returns.
/// `body` is the instance's function, or a copy by `mapping`. `arguments` has
/// the places of the pointers that the caller passes.
llvm::SmallVector<PlacedCall>
rewriteUses(ElementBuilder &builder, const Instance &instance,
            const FieldLayouts &layouts, Program &program, mlir::Region &body,
            const mlir::IRMapping &mapping,
            llvm::DenseMap<mlir::Value, Places> arguments);

/// Returns true if the order of the steps of `loop`, a fold or an update, does
/// not matter. `exits` are where it goes on if it ends early.
bool commutes(mlir::Operation *loop, llvm::ArrayRef<mlir::Block *> exits);

/// Turns the loops over a root into folds and updates, where they fit.
void raiseLoops(mlir::Region &body);

} // namespace memopt::coll::lift

#endif // MEMOPT_LIB_CONVERSION_LLVMTOCOLL_REWRITE_REWRITER_H
