//===- StronglyConnected.cpp - Strongly connected components --------------===//

#include "memopt/Support/StronglyConnected.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVector.h"

namespace {
struct Vertex {
  llvm::SmallVector<const Vertex *, 1> successors;
};
} // namespace

template <>
struct llvm::GraphTraits<const Vertex *> {
  using NodeRef = const Vertex *;
  using ChildIteratorType = const NodeRef *;
  static NodeRef getEntryNode(NodeRef root) { return root; }
  // NOLINTBEGIN(readability-identifier-naming)
  static auto child_begin(NodeRef node) { return node->successors.begin(); }
  static auto child_end(NodeRef node) { return node->successors.end(); }
  // NOLINTEND(readability-identifier-naming)
};

void memopt::detail::forEachComponent(
    unsigned size,
    llvm::function_ref<llvm::ArrayRef<unsigned>(unsigned)> successors,
    llvm::function_ref<void(llvm::ArrayRef<unsigned>)> visit) {
  std::vector<Vertex> vertices(size);
  Vertex root;
  for (unsigned node = 0; node < size; ++node) {
    root.successors.push_back(&vertices[node]);
    for (unsigned successor : successors(node))
      vertices[node].successors.push_back(&vertices[successor]);
  }
  llvm::SmallVector<unsigned> members;
  for (auto component = llvm::scc_begin<const Vertex *>(&root);
       (*component).front() != &root; ++component) {
    members.clear();
    for (const Vertex *vertex : *component)
      members.push_back(vertex - vertices.data());
    visit(members);
  }
}
