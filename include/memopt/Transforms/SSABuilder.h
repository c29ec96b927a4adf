//===- SSABuilder.h - Put values into SSA form ------------------*- C++ -*-===//
//
// A client says what each node assigns and asks for what it reads. `build` then
// adds the block arguments and `scf` results that are needed, and no others:
//
//     SSABuilder ssa(graph);
//     SSABuilder::Variable x = ssa.addVariable(type, loc);
//     ssa.assign(x, thenNode, a);
//     ssa.assign(x, elseNode, b);
//     SSABuilder::Id id = ssa.read(x, joinNode);
//     ssa.build();        // br ^join(%a) ... br ^join(%b) ... ^join(%x)
//     ssa.getValue(id);   // %x
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_TRANSFORMS_SSABUILDER_H
#define MEMOPT_TRANSFORMS_SSABUILDER_H

#include "memopt/Transforms/EditableFlowGraph.h"

namespace memopt {

class SSABuilder {
public:
  /// Names a value, or a phi that may be needed.
  using Id = unsigned;
  /// Names something that has a value at each point, such as a location that is
  /// kept in a register, or the state of a partition.
  enum class Variable : unsigned {};

  explicit SSABuilder(EditableFlowGraph &graph) : graph(graph) {}

  /// `initial` is its value at the function's entry and in unreachable code.
  /// Without one, each path to a read must get an assignment before `build`.
  Variable addVariable(mlir::Type type, mlir::Location loc,
                       mlir::Value initial = {});

  /// Sets the value of `variable` at the end of `node`.
  void assign(Variable variable, FlowNode *node, mlir::Value value) {
    get(variable).atEnd[node] = value;
  }
  /// Its latest value in `node`, or else that at the node's start.
  Id read(Variable variable, FlowNode *node);
  Id readAtStart(Variable variable, FlowNode *node);

  // For a client that has found the phis itself.

  Id addValue(mlir::Value value);
  /// A value of `variable` at the start of `node`. A node may have several.
  Id addPhi(Variable variable, FlowNode *node);
  /// Says what the next of the node's incoming edges brings.
  void addIncoming(Id phi, Id id) { entries[phi].incoming.push_back(id); }

  /// Changes the IR. Call it once, before `getValue`. A block gets its new
  /// arguments in the order of the variables.
  void build();
  mlir::Value getValue(Id id) {
    return graph.getCurrent(entries[find(id)].value);
  }

private:
  struct VariableInfo {
    VariableInfo(mlir::Type type, mlir::Location loc, mlir::Value initial)
        : type(type), loc(loc), initial(initial) {}

    mlir::Type type;
    mlir::Location loc;
    mlir::Value initial;
    llvm::DenseMap<FlowNode *, mlir::Value> atEnd;
    llvm::DenseMap<FlowNode *, Id> atStart;
  };
  struct Entry {
    /// The entry that it has turned out to equal, or itself.
    Id sameAs;
    Variable variable;
    /// Null unless it is a phi.
    FlowNode *node;
    mlir::Value value;
    llvm::SmallVector<Id, 2> incoming;
  };

  VariableInfo &get(Variable variable) { return variables[unsigned(variable)]; }
  Id find(Id id);
  mlir::Value getFiller(Variable variable);
  bool isInScope(Id id, FlowNode *node) const;
  void skipTrivial(llvm::SmallVectorImpl<Id> &phis, bool heedScopes);
  void match(Id phi, mlir::Value input, unsigned &budget);
  void reuseInputs(llvm::ArrayRef<Id> phis);
  void addRegionInputs(llvm::ArrayRef<Id> phis);
  void passOnBranches(llvm::ArrayRef<Id> phis);

  EditableFlowGraph &graph;
  llvm::SmallVector<VariableInfo, 2> variables;
  std::vector<Entry> entries;
  llvm::DenseMap<mlir::Value, Id> byValue;
  /// The phis that `readAtStart` has added, and whose inputs are not yet known.
  llvm::SmallVector<Id> open;
  llvm::SmallVector<mlir::Operation *> poisons;
};

} // namespace memopt

#endif // MEMOPT_TRANSFORMS_SSABUILDER_H
