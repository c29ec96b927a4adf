//===- ConstraintBuilder.h - The parts that build a problem -----*- C++ -*-===//

#ifndef MEMOPT_LIB_ANALYSIS_POINTSTO_CONSTRAINTBUILDER_H
#define MEMOPT_LIB_ANALYSIS_POINTSTO_CONSTRAINTBUILDER_H

#include "AllocatorWrappers.h"
#include "memopt/Analysis/PointsTo/ModuleConstraints.h"

#include <deque>

namespace memopt::detail {

class ConstraintBuilder {
public:
  ConstraintBuilder(const Symbols &symbols, AllocatorWrappers wrappers)
      : symbols(symbols), wrappers(std::move(wrappers)) {}
  ModuleConstraints build(mlir::ModuleOp module);

private:
  /// A function's body, or the copy of it that one call has.
  struct Instance {
    mlir::FunctionOpInterface function;
    Signature signature;
    /// What the labels of its objects end in.
    std::string suffix = {};
    /// The wrappers whose copies it lies in, itself included.
    llvm::SmallVector<mlir::Operation *, AllocatorWrappers::kDepth> nest = {};
    unsigned context = 0, numObjects = 0, numCopies = 0;
  };

  // ModuleConstraints.cpp: symbols, and the bodies that are visited.
  ObjectId makeObject(mem::ObjectKind kind, std::string label,
                      mlir::Operation *site);
  ObjectId makeLocalObject(mem::ObjectKind kind, mlir::Operation *site);
  Signature makeSignature(mlir::FunctionOpInterface function);
  void declare(mlir::Operation *symbol);
  void visitInitializer(mlir::LLVM::GlobalOp global);
  void visitInstance(Instance instance);
  void visitBody(mlir::FunctionOpInterface function);
  void visitPending();
  std::optional<Signature> copyForCall(mlir::FunctionOpInterface callee);
  void addCall(const Behavior &behavior);

  // OpConstraints.cpp: single ops.
  Node makeNode() { return constraints.numNodes++; }
  /// A null value is outside code.
  Term getTerm(mlir::Value value);
  /// A node that holds just what `term` does.
  Node getNode(Term term);
  /// The node of a value that has no term yet, or one without offsets.
  Node getOwnNode(mlir::Value value);
  void addAddress(Node to, ObjectId object);
  /// Makes `value` the address of `object`, by name or by allocation.
  void addRoot(mlir::Value value, ObjectId object);
  void copy(Node to, Term from);
  void transfer(std::vector<Constraints::Transfer> &list, Term pointer,
                Node value, Extent extent, View view);
  /// Cuts a copy into words, and calls `move` on each piece.
  void forEachPiece(Extent extent, int32_t elementSize,
                    llvm::function_ref<void(Extent)> move) const;
  void derive(mlir::Value result, mlir::ValueRange sources, Offsets by = {});
  void takeAddress(mlir::LLVM::AddressOfOp address);
  void visitOp(mlir::Operation *op);
  void visitPureOp(mlir::Operation *op);
  bool visitModelledOp(mlir::Operation *op);
  void visitRegionOp(mlir::Operation *op);
  void visitBranch(mlir::Operation *op);
  void apply(const PointerFlow &flow);

  // Aggregates.cpp: the members of SSA structs, and aligned allocations.
  void copyMember(Node to, mlir::Value aggregate,
                  llvm::ArrayRef<int64_t> position);
  /// Gives each result of `function` a node if it has several, or each member
  /// if it returns a struct.
  void addResultMembers(mlir::FunctionOpInterface function, Node result);
  static mlir::Value getUnalignedPointer(mlir::LLVM::IntToPtrOp cast);
  static bool isOnlyAligned(mlir::LLVM::PtrToIntOp cast);

  const Symbols &symbols;
  AllocatorWrappers wrappers;
  ModuleConstraints problem;
  Constraints &constraints = problem.constraints;
  llvm::DenseMap<mlir::Operation *, ObjectId> symbolObjects;
  /// The globals that the linker may put behind the name of an import.
  Node boundByLinker = makeNode();

  std::deque<Instance> pending;
  /// The functions whose own bodies have been visited, or are pending.
  llvm::DenseSet<mlir::Operation *> visited;
  size_t copiedOps = 0;

  /// What is being visited. An initializer has no function.
  Instance current;
  llvm::DenseMap<mlir::Value, Term> terms;
  /// One of several results, or a member of a struct that is no struct itself.
  struct ResultMember {
    llvm::SmallVector<int64_t, 2> position;
    Node node;
  };
  /// By the node of a function's result, its members.
  llvm::DenseMap<Node, llvm::SmallVector<ResultMember, 0>> resultMembers;
  /// For the result of a direct call, the node of its callee's result.
  llvm::DenseMap<mlir::Value, Node> calleeResults;
  mlir::Operation *origin = nullptr;
};

} // namespace memopt::detail

#endif // MEMOPT_LIB_ANALYSIS_POINTSTO_CONSTRAINTBUILDER_H
