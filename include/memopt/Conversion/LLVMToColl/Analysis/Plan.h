//===- Plan.h - Which containers are lifted, and how ------------*- C++ -*-===//
//
// Lifting replaces a container in memory with an SSA value. The plan says which
// containers can be lifted, and what each pointer into them means. Its terms
// are:
//
// - An *object* is a stack slot that holds containers at fixed offsets. Each
//   such outermost container is a *root*.
// - A *shape* is the static part of an address in an object or in a root's
//   elements. `&rows[i][j].weight` has the shape "root `rows`, an element, an
//   element, offset 8". The positions `i` and `j`, like keys and cursors, stay
//   ordinary SSA values. A pointer that may lead to several places has several
//   shapes.
// - A root is *refused* if it must stay in memory, for example because its
//   address is stored.
// - An *instance* is a function together with the shapes of its arguments. Two
//   arguments that lead into one root share it, and two roots of an instance
//   are never one container. So there is no aliasing that the values do not
//   show.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_PLAN_H
#define MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_PLAN_H

#include "memopt/Conversion/LLVMToColl/Analysis/Containers.h"

#include <deque>
#include <map>
#include <set>

namespace memopt::coll::lift {

struct Shape {
  enum Step : char { Position, Key, Cursor };

  /// For an address in an object: the first of its roots. For one in an entry:
  /// the root that `steps` start from. -1 for an ordinary pointer.
  int root = -1;
  std::string steps;
  /// Bytes from the start of the object or entry, and how many more a variable
  /// part may add.
  int64_t offset = 0, reach = 0;

  bool isOrdinary() const { return root < 0; }
  bool isInEntry() const { return !steps.empty(); }
  auto operator<=>(const Shape &) const = default;
};
using Shapes = llvm::SmallVector<Shape, 1>;

/// Why a container cannot be lifted.
struct Refusal {
  mlir::Operation *op = nullptr;
  std::string reason;

  explicit operator bool() const { return op; }
};

/// Says that an op moves entries, so that an address that C++ keeps valid
/// would follow another path. Those with at least this many steps are at risk.
inline constexpr size_t kNothingMoves = ~size_t(0);

struct Root {
  /// The first root of the same object.
  int object;
  int64_t offset;
  const ContainerType *type;

  /// Null for a root that the caller passes.
  mlir::Operation *slot = nullptr;
  mlir::Operation *site = nullptr;
  bool isUsed = false, isChanged = false;
  size_t movesFrom = kNothingMoves;
  /// Bit `d` of these is about the containers that are `d` levels inside. They
  /// are set only for the standard ones.
  unsigned rehashed = 0, reserved = 0, indexed = 0, grown = 0;
  /// The calls that start or step a traversal of a standard table.
  llvm::SmallSetVector<mlir::Operation *, 2> traversals;
  Refusal refusal;
};

/// Marks each of `Root::traversals`, and the op that it becomes, for as long as
/// that may show the table's order.
inline constexpr llvm::StringLiteral kTraversalAttr = "coll.traversal";

struct Instance;

/// A call of an instance, for one choice of its arguments' shapes.
struct Call {
  Instance *callee;
  /// For each root that the callee is passed, the caller's.
  llvm::SmallVector<int> roots;
};

/// An access to the values of a type.
struct ValueAccess {
  const ContainerType *type;
  /// From the start of the value.
  int64_t offset, reach, size;
  /// Null if bytes are copied or set.
  mlir::Type scalar;
};

struct Instance {
  mlir::LLVM::LLVMFuncOp function;
  /// Empty if the instance is the function itself.
  std::vector<Shape> arguments;
  /// Those that the caller passes come first.
  llvm::SmallVector<Root> roots;
  unsigned numPassed = 0;

  llvm::MapVector<mlir::Value, Shapes> shapes;
  /// The cursors that stand for the library's iterators, each with the shapes
  /// of its entry.
  llvm::DenseMap<mlir::Value, Shapes> cursors;
  llvm::MapVector<mlir::Operation *, std::map<std::vector<Shape>, Call>> calls;
  /// The functions that it calls or names without passing them a root.
  llvm::SetVector<mlir::Operation *> plainCallees;
  /// Roots that exchange values, and so are lifted together or not at all.
  llvm::SmallVector<std::pair<int, int>> ties;
  struct Move {
    mlir::Operation *op;
    int root;
    size_t from;
    /// As in `Root`. These moves only make cursors stale.
    unsigned rehashed = 0;
  };
  llvm::SmallVector<Move> moves;
  llvm::SmallVector<ValueAccess> accesses;
  /// For a type, the strides of the variable indices into its values.
  llvm::SmallVector<std::pair<const ContainerType *, int64_t>> strides;

  /// The local containers that stay as they are, by slot and offset.
  llvm::MapVector<std::pair<mlir::Operation *, int64_t>, Root> refused;
  bool isStale = true;

  bool isCopy() const { return numPassed; }
  /// An ordinary pointer has the one ordinary shape.
  llvm::ArrayRef<Shape> getShapes(mlir::Value pointer) const;
  /// The type of the container that holds the entry that `shape` is in.
  const ContainerType *getOwner(const Shape &shape) const {
    return roots[shape.root].type->at(shape.steps.size() - 1);
  }
  /// The root through which `shape` names a container of `type`, or -1.
  int findRoot(const Shape &shape, const ContainerType *type) const;
  /// Refuses each root that `shape` may lead to.
  void refuse(const Shape &shape, mlir::Operation *op,
              const llvm::Twine &reason);
};

class Plan {
public:
  Plan(Program &program, Containers containers);

  /// Returns the callee for arguments of these shapes, one of which leads to a
  /// root. That is null if there are too many instances of `function`.
  Call planCall(const Instance &caller, mlir::LLVM::LLVMFuncOp function,
                std::vector<Shape> arguments);

  /// The instances that the program still needs.
  llvm::SmallVector<Instance *> live;
  /// Those of them that calls in this module can reach. The others are only
  /// there for outside code, which the module's own calls show to be no rule.
  llvm::DenseSet<Instance *> reported;
  /// The functions that only their copies replace.
  llvm::SmallVector<mlir::LLVM::LLVMFuncOp> dead;

  Program &program;
  Containers containers;

private:
  void addLocalRoots(Instance &instance);
  llvm::SetVector<Instance *>
  reach(llvm::function_ref<bool(Instance &)> isStart, bool update);
  bool propagate(Instance &instance);
  bool dropRefusedLocals(Instance &instance);

  using Key =
      std::tuple<mlir::Operation *, std::vector<Shape>,
                 std::vector<std::tuple<int, int64_t, const ContainerType *>>>;
  std::deque<Instance> instances;
  llvm::MapVector<mlir::Operation *, Instance *> originals;
  std::map<Key, Instance *> copies;
  llvm::DenseMap<mlir::Operation *, unsigned> numCopies;
};

/// Finds the shapes of the pointers of an instance whose roots are set.
void findAddresses(Instance &instance, Program &program);

/// The shape after `gep`, if it has one.
std::optional<Shape> displace(const Instance &instance, Shape shape,
                              const Displacement &step);

/// The `find` or `claim` in the same container whose cursor `entry` takes.
mlir::Operation *getLookup(Access entry, Program &program);

/// The length of a copy or a fill, if that is a constant of up to 32 bits.
std::optional<int64_t> getLength(mlir::Value length);

/// Checks each use of those pointers, and notes what it does to the roots.
void findUses(Instance &instance, Plan &plan);

/// Refuses the roots in which an address is held while entries move.
void checkMoves(Instance &instance);

/// Returns true if `pointer` may be what a standard vector without storage
/// gives for `data()`, where `block` uses it. The library's is null then.
bool mayBeNull(mlir::Value pointer, mlir::Block *block,
               const Instance &instance, Program &program);

} // namespace memopt::coll::lift

#endif // MEMOPT_CONVERSION_LLVMTOCOLL_ANALYSIS_PLAN_H
