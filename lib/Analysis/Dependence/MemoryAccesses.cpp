//===- MemoryAccesses.cpp - The reads and writes of a function's ops ------===//

#include "MemoryAccesses.h"

#include "LoopNest.h"

#include "memopt/Analysis/Library/Behavior.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Utils/Tbaa.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::loops;

bool loops::isPlainLoad(Operation *op) {
  return isa<mem::LoadOp, LLVM::LoadOp>(op) && !isVolatileOrAtomic(op);
}

bool loops::isPlainStore(Operation *op) {
  return isa<mem::StoreOp, LLVM::StoreOp>(op) && !isVolatileOrAtomic(op);
}

bool loops::isFrameOp(Operation *op) {
  return isa<LLVM::AllocaOp, LLVM::LifetimeStartOp, LLVM::LifetimeEndOp,
             mem::AllocaOp, mem::LifetimeStartOp, mem::LifetimeEndOp>(op);
}

bool loops::isArithmetic(Operation *op) {
  return !op->getNumRegions() && !mem::needsTokens(op) &&
         !isa<mem::TokenOpInterface, LLVM::FreezeOp, LLVM::UndefOp>(op) &&
         isMemoryEffectFree(op);
}

static bool mayTouchMemory(Operation *op) {
  return !isa<mem::SpinOp, mem::ExitOp, mem::ReturnOp, LLVM::ReturnOp>(op) &&
         (isa<mem::TokenOpInterface>(op) || mem::needsTokens(op) ||
          hidesRegions(op));
}

bool loops::isObservable(Operation *op, const Program &program) {
  if (hidesRegions(op))
    return true;
  if (!mayTouchMemory(op))
    return false;
  if (auto threaded = dyn_cast<mem::TokenOpInterface>(op))
    return threaded.takesIO();
  const Effects *effects =
      program.modRef ? program.modRef->getEffects(op) : nullptr;
  if (effects)
    return effects->observable || effects->mayExit || isa<LLVM::InvokeOp>(op);
  return !isPlainLoad(op) && !isPlainStore(op);
}

LLVM::LLVMFuncOp Program::getTransparentCallee(Operation *op) const {
  if (!modRef || !isa<LLVM::CallOp, mem::CallOp>(op) || isObservable(op, *this))
    return {};
  detail::Behavior call =
      detail::describeCall(op, modRef->getPointsTo().getSymbols());
  auto callee =
      dyn_cast_if_present<LLVM::LLVMFuncOp>(call.function.getOperation());
  if (!callee || callee.isVarArg() ||
      !llvm::equal(call.arguments.getTypes(), callee.getArgumentTypes()))
    return {};
  for (unsigned index : llvm::seq(callee.getNumArguments()))
    if (callee.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName()))
      return {};
  return callee;
}

bool MemoryAccesses::describeDirectly(Operation *op,
                                      std::vector<MemoryAccess> &found) const {
  auto add = [&](auto tagged, bool writes, Value pointer) -> MemoryAccess & {
    MemoryAccess &access =
        found.emplace_back(MemoryAccess{op, writes, nullptr, pointer});
    access.root.tbaa = tagged.getTbaaAttr();
    access.root.scopes = tagged.getAliasScopesAttr();
    access.root.noaliasScopes = tagged.getNoaliasScopesAttr();
    return access;
  };
  auto getSize = [&](Value value) -> std::optional<uint64_t> {
    const TypeLayout *type = program.queries.getLayout().get(value.getType());
    return type ? std::optional(type->storeSize) : std::nullopt;
  };
  if (auto isVolatile = op->getAttrOfType<BoolAttr>("isVolatile");
      isVolatile && isVolatile.getValue())
    return false;
  llvm::TypeSwitch<Operation *>(op)
      .Case<LLVM::LoadOp, mem::LoadOp>([&](auto load) {
        if (isPlainLoad(op))
          add(load, false, load.getAddr()).size = getSize(load.getRes());
      })
      .Case<LLVM::StoreOp, mem::StoreOp>([&](auto store) {
        if (isPlainStore(op))
          add(store, true, store.getAddr()).size = getSize(store.getValue());
      })
      .Case<LLVM::MemcpyOp, LLVM::MemmoveOp, mem::MemcpyOp, mem::MemmoveOp>(
          [&](auto copy) {
            add(copy, false, copy.getSrc()).length = copy.getLen();
            add(copy, true, copy.getDst()).length = copy.getLen();
          })
      .Case<LLVM::MemsetOp, mem::MemsetOp>([&](auto fill) {
        add(fill, true, fill.getDst()).length = fill.getLen();
      })
      .Case<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp, mem::LifetimeStartOp,
            mem::LifetimeEndOp>([&](auto) {
        found.push_back({op, true, nullptr, op->getOperand(0)});
      });
  return !found.empty();
}

bool MemoryAccesses::describeCallee(Operation *call,
                                    std::vector<MemoryAccess> &found) const {
  auto known = program.callees.find(program.getTransparentCallee(call));
  if (known == program.callees.end() || !known->second)
    return false;
  for (bool writes : {false, true})
    for (const Subset &subset :
         writes ? known->second->writes : known->second->reads) {
      MemoryAccess &access =
          found.emplace_back(MemoryAccess{call, writes, subset.objects});
      access.global = subset.global;
      access.inCallee = subset.range;
      if (!subset.base)
        continue;
      access.pointer =
          call->getOperand(cast<BlockArgument>(subset.base).getArgNumber());
      // The callee's set is the union over all its callers.
      const ObjectSet &own =
          program.modRef->getPointsTo().getPointsTo(access.pointer);
      if (!own.empty())
        access.objects = &own;
    }
  return true;
}

bool MemoryAccesses::describeBuffers(Operation *op,
                                     std::vector<MemoryAccess> &found) const {
  MemoryModel model;
  if (mem::ElementOp element = mem::getElement(op)) {
    model = {MemoryModel::Kind::Compute, {element.getUse()}};
    (isa<mem::StoreOp>(op) ? model.uses[0].writes : model.uses[0].reads) = true;
  } else if (mem::isForeign(op)) {
    model = getMemoryModel(op);
  }
  if (model.allocates())
    model.uses.push_back({op->getResult(0), /*reads=*/false, /*writes=*/true});
  else if (!model.onlyAccesses() && model.kind != MemoryModel::Kind::Free)
    return false;

  for (const BufferUse &use : model.uses)
    for (bool writes : {false, true}) {
      if (!(writes ? use.writes : use.reads))
        continue;
      MemoryAccess &access = found.emplace_back(MemoryAccess{op, writes});
      access.root = program.queries.getAccess(use);
      if (program.modRef)
        if (const ObjectSet &own =
                program.modRef->getPointsTo().getPointsTo(use.buffer);
            !own.empty())
          access.objects = &own;
    }
  return true;
}

std::vector<MemoryAccess> MemoryAccesses::describe(Operation *op) const {
  if (hidesRegions(op))
    return {{op, false}, {op, true}};
  std::vector<MemoryAccess> found;
  if (describeBuffers(op, found))
    return found;
  if (!describeCallee(op, found)) {
    if (!describeDirectly(op, found))
      found = {{op, false}, {op, true}};
    if (const Effects *effects =
            program.modRef ? program.modRef->getEffects(op) : nullptr)
      for (MemoryAccess &access : found)
        access.objects = access.writes ? effects->writes : effects->reads;
  }
  auto threaded = dyn_cast<mem::TokenOpInterface>(op);
  llvm::erase_if(found, [&](const MemoryAccess &access) {
    if (access.pointer || access.global)
      return false;
    return (access.objects && access.objects->empty()) ||
           (threaded && (access.writes ? threaded.getConsumedTokens()
                                       : threaded.getAllTokens())
                            .empty());
  });
  for (MemoryAccess &access : found) {
    access.root.address.global = access.global;
    if (Value root =
            access.pointer ? findUnderlyingPointer(access.pointer) : nullptr)
      access.root.address = program.queries.decompose(root);
  }
  return found;
}

ArrayRef<MemoryAccess> MemoryAccesses::get(Operation *op) {
  if (!mayTouchMemory(op))
    return {};
  auto [entry, isNew] = cache.try_emplace(op);
  if (isNew)
    entry->second = describe(op);
  return entry->second;
}

SmallVector<const MemoryAccess *>
MemoryAccesses::get(ArrayRef<Operation *> ops) {
  SmallVector<const MemoryAccess *> all;
  for (Operation *op : ops)
    llvm::append_range(all, llvm::make_pointer_range(get(op)));
  return all;
}

static mem::TokenMask getPartitions(const MemoryAccess &access) {
  auto threaded = dyn_cast<mem::TokenOpInterface>(access.op);
  if (!threaded)
    return ~mem::TokenMask(0);
  mem::TokenMask mask = 0;
  for (Value token :
       access.writes ? threaded.getConsumedTokens() : threaded.getAllTokens())
    mask |= mem::bit(mem::getTokenIndex(token));
  return mask & ~mem::bit(mem::kIOIndex);
}

bool MemoryAccesses::mayAlias(const MemoryAccess &first,
                              const MemoryAccess &second) const {
  if (!(getPartitions(first) & getPartitions(second)))
    return false;
  const Address &one = first.root.address, &other = second.root.address;
  bool haveRoots = (one.base || one.global) && (other.base || other.global);
  // Offsets from one base outrank the types, which punning code gets wrong.
  if (haveRoots && one.hasSameBase(other))
    return true;
  if (haveRoots ? program.queries.areAlwaysDisjoint(first.root, second.root)
                : detail::areDisjointByType(first.root.tbaa, second.root.tbaa))
    return false;
  if (program.modRef && one.kind == Address::Kind::Box &&
      other.kind == Address::Kind::Box)
    return program.modRef->getPointsTo().mayShareElements(first.root.view,
                                                          second.root.view);
  return !first.objects || !second.objects ||
         program.modRef->getPointsTo().mayOverlap(*first.objects,
                                                  *second.objects);
}
