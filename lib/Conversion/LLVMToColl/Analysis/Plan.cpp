//===- Plan.cpp - Which containers are lifted, and how --------------------===//
//
// The plan starts by lifting every local container. What an instance does with
// a root that it is passed, refusing it included, flows back to its callers. A
// local root that ends up refused is dropped, and its instance is looked at
// again without it. Roots only ever go, so this ends.
//
//===----------------------------------------------------------------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/Plan.h"

using namespace mlir;

namespace memopt::coll::lift {

/// The most copies of one function.
constexpr unsigned kMostCopies = 64;

Call Plan::planCall(const Instance &caller, LLVM::LLVMFuncOp function,
                    std::vector<Shape> arguments) {
  // The callee numbers the objects in the order in which it is passed them.
  Call call;
  SmallVector<Root> roots;
  Key key = {function, {}, {}};
  for (Shape &shape : arguments) {
    if (shape.isOrdinary())
      continue;
    int object = caller.roots[shape.root].object;
    int first = llvm::find(call.roots, object) - call.roots.begin();
    bool isNew = first == int(call.roots.size());
    for (size_t each = object; isNew && each < caller.roots.size() &&
                               caller.roots[each].object == object;
         ++each) {
      const Root &root = caller.roots[each];
      call.roots.push_back(each);
      roots.push_back({first, root.offset, root.type});
      std::get<2>(key).emplace_back(first, root.offset, root.type);
    }
    shape.root += first - object;
  }
  std::get<1>(key) = arguments;

  Instance *&callee = copies[key];
  if (!callee && numCopies[function]++ < kMostCopies) {
    callee = &instances.emplace_back();
    callee->function = function;
    callee->arguments = std::move(arguments);
    callee->numPassed = roots.size();
    callee->roots = std::move(roots);
  }
  call.callee = callee;
  return call;
}

void Plan::addLocalRoots(Instance &instance) {
  instance.roots.truncate(instance.numPassed);
  for (auto slot : instance.function.front().getOps<LLVM::AllocaOp>()) {
    int object = instance.roots.size();
    for (const Container &each : containers.locals.lookup(slot)) {
      if (instance.refused.contains({slot, each.offset}))
        continue;
      Root root = {object, each.offset, each.type, slot, each.site};
      if (int(instance.roots.size()) > object &&
          instance.roots.back().offset + instance.roots.back().type->size >
              each.offset)
        root.refusal = instance.roots.back().refusal = {
            each.site, "it shares its memory with another container"};
      instance.roots.push_back(root);
    }
  }
}

/// Returns the instances that those chosen by `isStart` lead to. With `update`,
/// analyzes the stale ones on the way.
SetVector<Instance *> Plan::reach(function_ref<bool(Instance &)> isStart,
                                  bool update) {
  SetVector<Instance *> found;
  for (Instance *original : llvm::make_second_range(originals))
    if (isStart(*original))
      found.insert(original);
  for (size_t next = 0; next < found.size(); ++next) {
    Instance &instance = *found[next];
    if (update && std::exchange(instance.isStale, false)) {
      instance.shapes.clear();
      instance.cursors.clear();
      instance.calls.clear();
      instance.plainCallees.clear();
      instance.ties.clear();
      instance.moves.clear();
      instance.accesses.clear();
      instance.strides.clear();
      addLocalRoots(instance);
      findAddresses(instance, program);
      findUses(instance, *this);
    }
    for (auto &calls : llvm::make_second_range(instance.calls))
      for (const Call &call : llvm::make_second_range(calls))
        found.insert(call.callee);
    for (Operation *callee : instance.plainCallees)
      if (Instance *original = originals.lookup(callee))
        found.insert(original);
  }
  return found;
}

/// Returns true if it has learned anything about the roots.
bool Plan::propagate(Instance &instance) {
  bool changed = false;
  auto raise = [&](auto &known, const auto &found) {
    if (found && !known) {
      known = found;
      changed = true;
    }
  };
  auto lower = [&](size_t &known, size_t found) {
    changed |= found < known;
    known = std::min(known, found);
  };
  auto join = [&](unsigned &known, unsigned found) {
    changed |= (found & ~known) != 0;
    known |= found;
  };
  for (const Instance::Move &move : instance.moves) {
    lower(instance.roots[move.root].movesFrom, move.from);
    join(instance.roots[move.root].rehashed, move.rehashed);
  }
  for (auto &calls : llvm::make_second_range(instance.calls)) {
    for (const Call &call : llvm::make_second_range(calls)) {
      for (auto [inner, number] : llvm::zip(call.callee->roots, call.roots)) {
        Root &root = instance.roots[number];
        raise(root.isUsed, inner.isUsed);
        raise(root.isChanged, inner.isChanged);
        raise(root.refusal, inner.refusal);
        for (Operation *op : llvm::to_vector(inner.traversals))
          changed |= root.traversals.insert(op);
        lower(root.movesFrom, inner.movesFrom);
        join(root.rehashed, inner.rehashed);
        join(root.reserved, inner.reserved);
        join(root.indexed, inner.indexed);
        join(root.grown, inner.grown);
      }
    }
  }
  for (auto [a, b] : instance.ties) {
    raise(instance.roots[a].refusal, instance.roots[b].refusal);
    raise(instance.roots[b].refusal, instance.roots[a].refusal);
  }
  return changed;
}

bool Plan::dropRefusedLocals(Instance &instance) {
  for (const Root &root : instance.roots) {
    if (root.slot && root.refusal) {
      instance.refused[{root.slot, root.offset}] = root;
      instance.isStale = true;
    }
  }
  return instance.isStale;
}

/// Returns true if the function can go once nothing here refers to it.
static bool isDiscardable(LLVM::LLVMFuncOp function) {
  using LLVM::Linkage;
  std::optional<SymbolRefAttr> comdat = function.getComdat();
  return (!comdat || comdat->getLeafReference() == function.getName()) &&
         llvm::is_contained({Linkage::Private, Linkage::Internal,
                             Linkage::LinkonceODR,
                             Linkage::AvailableExternally},
                            function.getLinkage());
}

/// Returns the functions that are named other than by a call in a function that
/// has an instance.
static DenseSet<Operation *>
findNamedFunctions(Program &program,
                   function_ref<bool(Operation *)> hasInstance) {
  DenseSet<Operation *> named;
  program.module.walk([&](Operation *op) {
    if (isa<LLVM::ComdatSelectorOp>(op) ||
        (program.getCallee(op) && hasInstance(op->getParentOp())))
      return;
    op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
      // A function's comdat has its name.
      if (Operation *symbol = program.symbols.lookup(name.getAttr());
          symbol != op)
        named.insert(symbol);
    });
  });
  return named;
}

/// Some programs write to the room that they have reserved in a vector.
static void checkReserved(Instance &instance) {
  for (Root &root : instance.roots)
    if (root.slot && !root.refusal &&
        root.reserved & root.indexed & ~root.grown)
      root.refusal = {root.site, "it is reserved and indexed, but never grows"};
}

Plan::Plan(Program &program, Containers found)
    : program(program), containers(std::move(found)) {
  for (LLVM::LLVMFuncOp function : program.getFunctions()) {
    originals[function] = &instances.emplace_back();
    instances.back().function = function;
  }
  DenseSet<Operation *> named = findNamedFunctions(
      program, [&](Operation *op) { return originals.contains(op); });
  auto isNeeded = [&](Instance &original) {
    return !isDiscardable(original.function) ||
           named.contains(original.function);
  };

  auto settle = [&] {
    // Callees tend to come last.
    for (bool changed = true; std::exchange(changed, false);)
      for (Instance *instance : llvm::reverse(live))
        changed |= propagate(*instance);
  };
  for (bool changed = true; std::exchange(changed, false);) {
    live = llvm::to_vector(reach(isNeeded, /*update=*/true));
    settle();
    for (Instance *instance : live) {
      checkMoves(*instance);
      checkReserved(*instance);
    }
    settle();
    for (Instance *instance : live)
      changed |= dropRefusedLocals(*instance);
  }

  DenseSet<Operation *> copied, kept;
  for (Instance *instance : live)
    (instance->isCopy() ? copied : kept).insert(instance->function);
  reported.insert_range(reach(
      [&](Instance &original) {
        return named.contains(original.function) ||
               (isNeeded(original) && !copied.contains(original.function));
      },
      /*update=*/false));
  for (Instance *original : llvm::make_second_range(originals))
    if (!kept.contains(original->function))
      dead.push_back(original->function);
}

} // namespace memopt::coll::lift
