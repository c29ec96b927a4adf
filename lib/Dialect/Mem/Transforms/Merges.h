//===- Merges.h - Merge values where paths meet -----------------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_MERGES_H
#define MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_MERGES_H

#include "FlowGraph.h"

namespace memopt::mem::detail {

/// Describes values of one type that flow along edges, and then adds the block
/// arguments and region results that they need.
class Merges {
public:
  /// Names a value, or a merge.
  using Id = unsigned;

  Merges(FlowGraph &graph, mlir::Type type, mlir::Location loc)
      : graph(graph), type(type), loc(loc) {}

  Id addValue(mlir::Value value);
  /// A value at the start of `node`. A node may have several.
  Id addMerge(Node *node);
  /// Says what the next of the node's incoming edges brings.
  void addIncoming(Id merge, Id id) { entries[merge].incoming.push_back(id); }

  /// Changes the IR. Call it once, before `get`.
  void build();
  mlir::Value get(Id id) { return graph.getCurrent(entries[find(id)].value); }

private:
  struct Entry {
    Id sameAs;
    Node *node;
    mlir::Value value;
    llvm::SmallVector<Id, 2> incoming;
  };

  /// An edge, a position among its sender's operands, and what goes there.
  using Operand = std::tuple<Edge, unsigned, Id>;

  Id find(Id id);
  bool isInScope(Id id, Node *node) const;
  void skipTrivial(llvm::ArrayRef<Id> merges, bool heedScopes);
  void match(Id merge, mlir::Value input, unsigned &budget);
  void reuseInputs(llvm::ArrayRef<Id> merges);
  void addRegionInputs(llvm::ArrayRef<Id> merges, mlir::Value filler,
                       llvm::SmallVectorImpl<Operand> &operands);
  void passOnBranches(llvm::ArrayRef<Id> merges, mlir::Value filler);

  FlowGraph &graph;
  mlir::Type type;
  mlir::Location loc;
  llvm::SmallVector<Entry> entries;
  llvm::DenseMap<mlir::Value, Id> byValue;
};

/// A variable that some nodes assign to.
class Variable {
public:
  Variable(FlowGraph &graph, mlir::Type type, mlir::Location loc)
      : merges(graph, type, loc) {}

  /// Sets its value at the end of `node`.
  void assign(Node *node, mlir::Value value) { atEnd[node] = value; }
  /// Its latest value in `node`, or else that at the node's start. Each path
  /// there must get an assignment before `build`.
  Merges::Id read(Node *node);
  Merges::Id readAtStart(Node *node);

  void build();
  mlir::Value get(Merges::Id id) { return merges.get(id); }

private:
  Merges merges;
  llvm::DenseMap<Node *, mlir::Value> atEnd;
  llvm::DenseMap<Node *, Merges::Id> atStart;
  llvm::SmallVector<Node *> open;
};

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_TRANSFORMS_MERGES_H
