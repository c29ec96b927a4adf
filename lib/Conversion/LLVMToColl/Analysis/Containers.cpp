//===- Containers.cpp - Where a module keeps its containers ---------------===//

#include "memopt/Conversion/LLVMToColl/Analysis/Containers.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memopt::coll::lift {

/// The most containers that are noted behind one address.
constexpr size_t kMostContainers = 64;

namespace {
class Search {
public:
  explicit Search(Program &program) : program(program) {}

  Containers run();

private:
  void add(Value address, Container container);
  void follow(Value address, Container container);
  void addStray(const Container &container, StringLiteral reason);
  void addLocals(LLVM::AllocaOp slot, ArrayRef<Container> found);

  Program &program;
  DenseMap<Operation *, SmallVector<Operation *>> calls;
  llvm::MapVector<Value, SmallVector<Container, 1>> known;
  SmallVector<std::pair<Value, Container>> pending;
  DenseSet<const void *> reported;
  Value current;
  Containers result;
};
} // namespace

void Search::add(Value address, Container container) {
  SmallVector<Container, 1> &list = known[address];
  auto *same = llvm::find_if(list, [&](const Container &each) {
    return each.offset == container.offset && each.type == container.type;
  });
  if (same == list.end() && list.size() < kMostContainers)
    list.push_back(container);
  else if (same != list.end() && container.isMadeThere && !same->isMadeThere)
    *same = container;
  else
    return;
  pending.emplace_back(address, container);
}

void Search::addStray(const Container &container, StringLiteral reason) {
  auto global = current.getDefiningOp<LLVM::AddressOfOp>();
  if (!container.type->isStandard &&
      reported
          .insert(global ? global.getGlobalNameAttr().getAsOpaquePointer()
                         : current.getAsOpaquePointer())
          .second)
    result.unliftable.push_back({container.site, container.type, reason});
}

void Search::follow(Value address, Container container) {
  current = address;
  if (forEachSource(address, [&](Value source) { add(source, container); }))
    return;
  if (auto argument = dyn_cast<BlockArgument>(address)) {
    auto function = cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
    ArrayRef<Operation *> callers = calls[function];
    // Any other is only here because its address is taken.
    if (callers.empty() && function.getLinkage() == LLVM::Linkage::External)
      addStray(container, "it belongs to a caller that is not known");
    for (Operation *call : callers) {
      container.site = call;
      add(getArguments(call)[argument.getArgNumber()], container);
    }
    return;
  }
  Operation *source = address.getDefiningOp();
  if (auto gep = dyn_cast<LLVM::GEPOp>(source)) {
    // With a variable index, this finds the first container of the array.
    std::optional<Displacement> step = getDisplacement(gep, program.layout);
    container.offset += step ? step->constant : 0;
    add(gep.getBase(), container);
  } else if (isa<LLVM::AddressOfOp>(source)) {
    addStray(container, "it is a global");
  } else if (!isa<LLVM::AllocaOp, LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(
                 source) &&
             !program.getAccess(source) && container.isMadeThere) {
    addStray(container, "it is not a local variable");
  }
}

void Search::addLocals(LLVM::AllocaOp slot, ArrayRef<Container> found) {
  APInt count;
  const TypeLayout *layout = program.layout.get(slot.getElemType());
  current = slot;
  if (!layout || !matchPattern(slot.getArraySize(), m_ConstantInt(&count)) ||
      !count.isIntN(15) || !slot->getBlock()->isEntryBlock())
    return addStray(found.front(), "it is in an array of variable length");
  int64_t size = layout->stride * count.getZExtValue();
  SmallVector<Container, 1> &list = result.locals[slot];
  llvm::copy_if(found, std::back_inserter(list), [&](const Container &each) {
    return each.offset >= 0 && each.offset + each.type->size <= size;
  });
  llvm::sort(list, [](const Container &a, const Container &b) {
    return a.offset < b.offset;
  });
}

Containers Search::run() {
  for (LLVM::LLVMFuncOp function : program.getFunctions()) {
    for (Operation &op : function.getOps()) {
      if (Access access = program.getAccess(&op)) {
        Container container = {0, access.type, &op, false};
        if (access.member->takesContainer())
          add(access.getArgument(0), container);
        container.isMadeThere = access.member->kind == Member::Init;
        add(access.getContainer(), container);
      } else if (LLVM::LLVMFuncOp callee = program.getCallee(&op)) {
        calls[callee].push_back(&op);
      }
    }
  }
  // The import lists what the functions that it sets aside name.
  for (auto global : program.module.getOps<LLVM::GlobalOp>())
    for (auto name : global.getInitializerRegion().getOps<LLVM::AddressOfOp>())
      if (const Member *member = findMember(name.getGlobalName());
          member && member->kind == Member::Init &&
          !name.getGlobalName().starts_with(kStandardPrefix))
        result.unliftable.push_back(
            {name, program.getAnyType(),
             "it is in a function that cannot pass through MLIR"});
  for (size_t next = 0; next < pending.size(); ++next)
    follow(pending[next].first, pending[next].second);
  for (auto &[address, found] : known)
    if (auto slot = address.getDefiningOp<LLVM::AllocaOp>())
      addLocals(slot, found);
  return std::move(result);
}

Containers findContainers(Program &program) { return Search(program).run(); }

} // namespace memopt::coll::lift
