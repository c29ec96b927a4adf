//===- AliasQueries.h - Whether two accesses overlap ------------*- C++ -*-===//
//
// Facts about a pair of accesses, which no partition can express: offsets from
// one base, distinct allocations, TBAA, `noalias` and scopes. Passes ask them
// as they walk a token chain.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_ANALYSIS_ALIASQUERIES_H
#define MEMOPT_ANALYSIS_ALIASQUERIES_H

#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/Utils/TypeLayout.h"

namespace memopt {

/// For a pointer: a base, plus `offset` bytes, plus each term. The sum wraps.
///
/// For a buffer: a base, and a box of its elements. Subviews and casts are
/// composed, so `%row[%j]` of `%row = memref.subview %m[%i, 2] [1, 4] [1, 1]`
/// is
/// `%m` with the subscripts `%i` and `%j + 2`.
struct Address {
  struct Term {
    /// Sign-extended.
    mlir::Value index;
    uint64_t scale;
    bool operator==(const Term &) const = default;
  };

  /// The indices in one dimension: `count` of them, `step` apart, from the sum
  /// of `offset`, the terms and `rest`.
  struct Subscript {
    uint64_t offset = 0;
    llvm::SmallVector<Term, 1> terms = {};
    /// A map that is not linear. The scales of its operands are its own.
    mlir::AffineMap rest = {};
    llvm::SmallVector<Term, 0> restOperands = {};
    /// If absent, it is `dynamicCount`, or else the size of the dimension.
    std::optional<int64_t> count = 1;
    mlir::Value dynamicCount = {};
    int64_t step = 1;
    /// It has each index of the dimension.
    bool isWhole = false;
    /// Holds all indices that the access touches if it runs. It depends on the
    /// view that the access goes through, so it is not compared.
    Offsets bounds = Offsets::anywhere();

    bool hasSameTerms(const Subscript &other) const {
      return terms == other.terms && rest == other.rest &&
             restOperands == other.restOperands;
    }
    bool operator==(const Subscript &other) const {
      return offset == other.offset && hasSameTerms(other) &&
             count == other.count && dynamicCount == other.dynamicCount &&
             step == other.step;
    }
  };

  enum class Kind {
    Pointer,
    /// Two boxes of one base share memory just if they share an element.
    Box,
    /// The access may leave its box, or the base's elements may overlap. So
    /// only an equal address says anything.
    InexactBox
  };

  /// One of these two is set.
  mlir::Value base;
  mlir::Operation *global = nullptr;
  uint64_t offset = 0;
  llvm::SmallVector<Term, 1> terms;
  Kind kind = Kind::Pointer;
  llvm::SmallVector<Subscript, 0> subscripts = {};
  /// The subscripts do not say all that the access touches, so they cannot be
  /// restated for the source of a subview.
  bool keepsView = false;

  bool operator==(const Address &) const = default;
  bool isInBuffer() const { return kind != Kind::Pointer; }
  bool hasSameBase(const Address &other) const {
    return base == other.base && global == other.global;
  }
  /// The SSA values that it is made of.
  llvm::SmallVector<mlir::Value, 2> getValues() const;
};

// NOLINTNEXTLINE(readability-identifier-naming): LLVM's hashing looks it up.
llvm::hash_code hash_value(const Address &address);

/// The bytes that an op reads or writes.
struct Access {
  Address address;
  /// If unknown, any number of bytes from the address on. In a buffer it is 1,
  /// since the address has the extent.
  std::optional<uint64_t> size;
  mlir::ArrayAttr tbaa, scopes, noaliasScopes;
  /// For a buffer: the view that the op names, and the type of the value that
  /// it loads or stores, if it is only one.
  mlir::Value view = {};
  mlir::Type type = {};
  /// For a pointer: the operand that the op names.
  mlir::Value pointer = {};
};

/// Whether `value` is a parameter of an `llvm.func` with the attribute `name`.
bool isParameterWith(mlir::Value value, llvm::StringRef name);

/// Whether `op` is such a load, store, fill or copy of the LLVM dialect.
bool isVolatileOrAtomic(mlir::Operation *op);

/// May be shared by threads, as long as no symbol is added or removed.
class AliasQueries {
public:
  explicit AliasQueries(mlir::ModuleOp module);

  const Layout &getLayout() const { return layout; }

  Address decompose(mlir::Value pointer) const;
  /// `address`, with each of its values `v` replaced by `replace(v)`.
  Address
  substitute(const Address &address,
             llvm::function_ref<mlir::Value(mlir::Value)> replace) const;

  /// What a load, a `memcpy` or a `memmove` reads, in our dialect or in LLVM's,
  /// unless it is volatile or atomic.
  std::optional<Access> getRead(mlir::Operation *op) const;
  /// The same for what a store, a `memcpy`, a `memmove` or a `memset` writes.
  /// For a `mem.wrap`, the box that it overwrites, if it does nothing else but
  /// read.
  std::optional<Access> getWrite(mlir::Operation *op) const;

  /// The box that holds all that `use` touches.
  Access getAccess(const BufferUse &use) const;

  /// Whether an op with `model` may read, or else write or free, a part of
  /// `access`. With `inAnyIteration`, SSA values may differ between the two.
  bool mayTouch(const MemoryModel &model, bool writes, const Access &access,
                bool inAnyIteration = false) const;

  /// How many bytes `to` lies after `from`, if that is a constant.
  std::optional<int64_t> getDistance(const Address &from,
                                     const Address &to) const;
  /// If `outer` holds all of `inner`, the offset of `inner` in it.
  std::optional<uint64_t> findWithin(const Access &outer,
                                     const Access &inner) const;

  /// Whether the accesses share no byte, given that each SSA value means the
  /// same in both. That fails where one runs in a later iteration of a loop.
  bool areDisjoint(const Access &first, const Access &second) const;
  /// Whether they share no byte, whichever iterations they run in.
  bool areAlwaysDisjoint(const Access &first, const Access &second) const;
  /// Whether the addresses lie in different allocations.
  bool areInDistinctObjects(const Address &first, const Address &second) const;

  /// The same for two buffers.
  bool areInDistinctObjects(mlir::Value first, mlir::Value second) const;
  /// Whether scopes keep them apart. That holds only while no
  /// `llvm.intr.experimental.noalias.scope.decl` runs between the two.
  static bool areDisjointByScopes(const Access &first, const Access &second);

  /// Whether `global` is sure to start with the contents that this module gives
  /// it.
  bool hasFinalInitializer(mlir::LLVM::GlobalOp global) const;
  bool mayTouchErrno(const Access &access) const;
  /// Whether it stays within a stack slot or a global, and so cannot fault.
  bool isAlwaysValid(const Access &access, uint64_t alignment) const;
  /// Whether the address is in the frame of its function.
  static bool isOnOwnStack(const Address &address);

private:
  void addPointer(Address &address, mlir::Value pointer) const;
  bool addIndices(Address &address, mlir::LLVM::GEPOp gep) const;
  void addIndex(Address &address, mlir::Value index, uint64_t scale) const;
  void normalize(Address &address) const;
  void composeViews(Address &address, mlir::Value buffer) const;
  void substituteSubscripts(
      Address &address,
      llvm::function_ref<mlir::Value(mlir::Value)> replace) const;
  static bool areDisjointBoxes(const Address &first, const Address &second);
  static bool containsBox(const Access &outer, const Access &inner);
  bool areDistinctBuffers(const Address &first, const Address &second) const;
  void findDistinctArguments(mlir::ModuleOp module);
  static bool isAlwaysValidBox(const Access &access);
  static bool mayMakeOverlappingViews(mlir::ModuleOp module);
  template <typename OpT>
  Access makeAccess(OpT op, mlir::Value pointer,
                    std::optional<uint64_t> size) const;
  std::optional<uint64_t> getSize(mlir::Type type) const;

  Layout layout;
  mlir::SymbolTable symbols;
  bool mayInterpose;
  /// Whether a buffer with dynamic strides may name one element twice.
  bool hasOverlappingViews;

  /// For a function and the numbers of two of its arguments, the lower first:
  /// each call passes buffers of two allocations.
  llvm::DenseSet<std::tuple<mlir::Operation *, unsigned, unsigned>>
      distinctArguments;
};

} // namespace memopt

#endif // MEMOPT_ANALYSIS_ALIASQUERIES_H
