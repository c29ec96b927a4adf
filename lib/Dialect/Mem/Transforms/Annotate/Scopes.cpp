//===- Scopes.cpp - Tell LLVM which accesses are disjoint -----------------===//
//
// Attaches `alias_scopes` and `noalias_scopes` to accesses, so that LLVM's own
// passes know what our mod/ref analysis has proved.
//
// Idea: a writer shares a scope with the ops that touch the same fields. An op
// lists as `noalias` the scopes whose fields it does not touch.
//
// Fields cover every run of an op, in every call of its function. So the claims
// hold between iterations and between calls, whatever LLVM inlines or unrolls,
// and need no `noalias.scope.decl`.
//
// Two objects can have the same address at different times. An op that starts
// or ends a life gets no scopes, nor does a call that may contain one, so no
// access moves past it. Nor does a call that may exit, since what runs after a
// `longjmp` may read anything.
//
//===----------------------------------------------------------------------===//

#include "Annotations.h"

using namespace mlir;
using namespace memopt;

/// The most scopes that a function gets.
static constexpr unsigned kMaxScopes = 32;

namespace {
/// Ops with the same effects.
struct Group {
  SmallVector<LLVM::AliasAnalysisOpInterface> ops;
  FieldSet touched;
  size_t index;
  bool writes = false;
  LLVM::AliasScopeAttr scope;
  SmallVector<Attribute> excluded;
};
} // namespace

static std::vector<Group> findGroups(LLVM::LLVMFuncOp function,
                                     const DenseSet<Block *> &blocks,
                                     const ModRefAnalysis &modRef) {
  std::vector<Group> groups;
  DenseMap<std::pair<const FieldSet *, const FieldSet *>, unsigned> indices;
  for (Block &block : function.getBody()) {
    if (!blocks.contains(&block))
      continue;
    for (auto op : block.getOps<LLVM::AliasAnalysisOpInterface>()) {
      const Effects *effects = modRef.getEffects(op);
      if (!effects || effects->observable || effects->mayExit ||
          effects->onlyAllocates || effects->onlyFrees)
        continue;
      const FieldSet *read = effects->readFields,
                     *written = effects->writtenFields;
      auto [index, isNew] = indices.try_emplace(
          {read->empty() ? written : read, written->empty() ? read : written},
          groups.size());
      if (isNew)
        groups.push_back({{}, *read | *written, groups.size()});
      groups[index->second].ops.push_back(op);
      groups[index->second].writes |= !written->empty();
    }
  }
  // The writers with the most ops come first.
  llvm::sort(groups, [](const Group &a, const Group &b) {
    return std::tuple(a.writes, a.ops.size(), b.index) >
           std::tuple(b.writes, b.ops.size(), a.index);
  });
  return groups;
}

static ArrayAttr append(ArrayAttr list, ArrayRef<Attribute> more) {
  SmallVector<Attribute> all(list ? list.getValue() : ArrayRef<Attribute>());
  all.append(more.begin(), more.end());
  return ArrayAttr::get(more.front().getContext(), all);
}

unsigned memopt::detail::addScopes(LLVM::LLVMFuncOp function,
                                   const DenseSet<Block *> &blocks,
                                   const ModRefAnalysis &modRef) {
  std::vector<Group> groups = findGroups(function, blocks, modRef);
  MLIRContext *context = function.getContext();
  LLVM::AliasScopeDomainAttr domain;
  // Only a pair with a writer matters, and one direction is enough.
  for (auto [index, writer] : llvm::enumerate(groups)) {
    if (!writer.writes || index == kMaxScopes)
      break;
    for (Group &other : llvm::drop_begin(groups, index + 1)) {
      if (modRef.mayOverlap(writer.touched, other.touched))
        continue;
      if (!domain)
        domain =
            LLVM::AliasScopeDomainAttr::get(context, function.getNameAttr());
      if (!writer.scope)
        writer.scope = LLVM::AliasScopeAttr::get(
            domain, StringAttr::get(
                        context, modRef.getLabel(writer.touched.find_first())));
      other.excluded.push_back(writer.scope);
    }
  }

  unsigned count = 0;
  for (Group &group : groups)
    for (LLVM::AliasAnalysisOpInterface op : group.ops) {
      if (group.scope)
        op.setAliasScopes(append(op.getAliasScopesOrNull(), group.scope));
      if (!group.excluded.empty())
        op.setNoAliasScopes(
            append(op.getNoAliasScopesOrNull(), group.excluded));
      count += group.scope || !group.excluded.empty();
    }
  return count;
}
