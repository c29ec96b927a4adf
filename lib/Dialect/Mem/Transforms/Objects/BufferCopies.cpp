//===- BufferCopies.cpp - Remove a temporary and its copy -----------------===//
//
// Bufferization leaves temporaries of two kinds, whose other buffer can often
// take their place:
//
//     %t = memref.alloc()                 %t = memref.alloc()
//     memref.copy %source, %t             ... writes and reads of %t ...
//     ... reads of %t ...                 memref.copy %t, %target
//
// On the left, nothing may write or free the source while the temporary is in
// use. On the right, nothing else may touch the target from the first access
// on, and the program must not be able to stop there. A call that synchronizes
// touches all that another thread could, so it counts too.
//
// The temporary is used by no call, so no other function's analysis changes.
//
// Complexity: at most `kMaxOpsBetween` steps for each of two copies of a
// temporary.
//
//===----------------------------------------------------------------------===//

#include "LocalBuffer.h"

#include "memopt/Utils/Speculation.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::mem;
using namespace memopt::mem::detail;

/// How many ops are looked at, between the uses of one temporary.
static constexpr unsigned kMaxOpsBetween = 4000;

namespace {
/// A temporary, and one copy into or out of it.
class CopyRemover {
public:
  CopyRemover(const LocalBuffer &local, Operation *copy,
              const ObjectContext &context, DominanceInfo &dominance)
      : local(local), copy(copy), block(copy->getBlock()), context(context),
        dominance(dominance) {}

  /// These return why the rewrite cannot be made, or nothing.
  std::string checkReadingSource(Value source);
  std::string checkWritingTarget(Value target);

  void replaceWith(Value other, SmallVectorImpl<Operation *> &erased);

private:
  bool findSpan();
  bool canStandIn(Value other) const;
  bool mayTouch(Operation *op, Value buffer, bool onlyWrites) const;
  Operation *findConflict(Operation *from, Operation *to, Value buffer,
                          bool onlyWrites) const;
  bool isWrittenBy(Operation *op) const;

  const LocalBuffer &local;
  Operation *copy;
  Block *block;
  const ObjectContext &context;
  DominanceInfo &dominance;
  /// The ops of `block` that hold its first use, its first access and its last.
  Operation *firstUse = nullptr, *first = nullptr, *last = nullptr;
  /// A copy of the target that the temporary starts with.
  Operation *copyIn = nullptr;
  /// The ops that must move up to `firstUse`, each after those that it needs.
  llvm::SmallSetVector<Operation *, 4> moved;
};
} // namespace

/// Each run of the block must have a temporary of its own.
bool CopyRemover::findSpan() {
  if (local.buffer.getDefiningOp()->getBlock() != block)
    return false;
  for (bool isAccess : {true, false})
    for (Operation *user : isAccess ? local.accesses : local.others) {
      Operation *op = block->findAncestorOpInBlock(*user);
      if (!op)
        return false;
      if (!firstUse || op->isBeforeInBlock(firstUse))
        firstUse = op;
      if (isAccess && (!first || op->isBeforeInBlock(first)))
        first = op;
      if (isAccess && (!last || last->isBeforeInBlock(op)))
        last = op;
    }
  return true;
}

/// Whether each user of the temporary is as valid on `other`.
bool CopyRemover::canStandIn(Value other) const {
  auto type = dyn_cast<MemRefType>(other.getType());
  auto own = cast<MemRefType>(local.buffer.getType());
  if (!type || type.getShape() != own.getShape() || type.getMemorySpace() ||
      getUnderlyingBuffer(other) == local.buffer ||
      context.queries.getAccess({other}).address.kind != Address::Kind::Box)
    return false;
  // A view's type follows from its source's. An affine op may need to know
  // where a size comes from, and an assumption may hold of the temporary alone.
  bool isNested = !isa<FunctionOpInterface>(block->getParentOp());
  for (Operation *op : local.others)
    if (op->getResultTypes()[0].isIndex()
            ? isNested
            : type != own ||
                  !isa<memref::SubViewOp, memref::CastOp,
                       memref::CollapseShapeOp, memref::ExpandShapeOp>(op))
      return false;
  // A vector needs a unit stride, and one that overruns needs the same padding.
  return llvm::all_of(local.accesses, [&](Operation *op) {
    return llvm::all_of(getMemoryModel(op).uses, [&](const BufferUse &use) {
      if (getUnderlyingBuffer(use.buffer) != local.buffer)
        return true;
      if (use.coverage == BufferUse::Coverage::Beyond)
        return type == own;
      return type == own || type.isLastDimUnitStride() || op->getNumRegions() ||
             isa<memref::CopyOp>(op) ||
             (use.type == own.getElementType() && !isa<VectorType>(use.type));
    });
  });
}

/// Earlier rewrites have given some ops other buffers, so an op with a model is
/// judged by its operands. They have changed no other op.
bool CopyRemover::mayTouch(Operation *op, Value buffer, bool onlyWrites) const {
  const PointsToAnalysis &pointsTo = context.pointsTo;
  const ObjectSet &objects = pointsTo.getPointsTo(getUnderlyingBuffer(buffer));
  auto meets = [&](const ObjectSet &other) {
    return objects.empty() || pointsTo.mayOverlap(objects, other);
  };
  MemoryModel model = isForeign(op) ? getMemoryModel(op) : MemoryModel();
  if (model.allocates() && model.uses.empty())
    return false;
  if (!model.onlyAccesses() && model.kind != MemoryModel::Kind::Free) {
    const Effects *effects = context.modRef.getEffects(op);
    // The sets leave out what nothing writes, which a target is not.
    return effects &&
           (meets(*effects->writes) ||
            (!onlyWrites && (meets(*effects->reads) || effects->mayExit)));
  }
  Access whole = context.queries.getAccess({buffer});
  return llvm::any_of(model.uses, [&](const BufferUse &use) {
    Value root = getUnderlyingBuffer(use.buffer);
    if ((onlyWrites && !use.writes) || root == local.buffer)
      return false;
    const ObjectSet &own = pointsTo.getPointsTo(root);
    return (own.empty() || meets(own)) &&
           !context.queries.areDisjoint(context.queries.getAccess(use), whole);
  });
}

/// An op from `from` to `to` that may touch `buffer`, but for the copies. It is
/// `to` if there are too many to tell.
Operation *CopyRemover::findConflict(Operation *from, Operation *to,
                                     Value buffer, bool onlyWrites) const {
  unsigned steps = 0;
  Operation *conflict = nullptr;
  for (Operation &top :
       llvm::make_range(from->getIterator(), std::next(to->getIterator()))) {
    top.walk([&](Operation *op) {
      if (++steps > kMaxOpsBetween)
        conflict = to;
      else if (op != copy && op != copyIn && mayTouch(op, buffer, onlyWrites))
        conflict = op;
      return conflict ? WalkResult::interrupt() : WalkResult::advance();
    });
    if (conflict)
      break;
  }
  return conflict;
}

bool CopyRemover::isWrittenBy(Operation *op) const {
  return llvm::any_of(getMemoryModel(op).uses, [&](const BufferUse &use) {
    return use.writes && getUnderlyingBuffer(use.buffer) == local.buffer;
  });
}

std::string CopyRemover::checkReadingSource(Value source) {
  if (!findSpan() || first != copy ||
      !dominance.properlyDominates(source, firstUse))
    return "it is used before the copy, or in another block";
  for (Operation *op : local.accesses)
    if (op != copy && isWrittenBy(op))
      return describeOp(op) + " writes it";
  if (!canStandIn(source))
    return "the source has another layout";
  if (Operation *conflict =
          findConflict(copy, last, source, /*onlyWrites=*/true))
    return describeOp(conflict) + " may change the source";
  return "";
}

std::string CopyRemover::checkWritingTarget(Value target) {
  if (!findSpan())
    return "it is used in another block";
  // The target may come from a view or an allocation further down.
  auto reach = [&](auto &self, Value value, unsigned depth) -> bool {
    if (dominance.properlyDominates(value, firstUse))
      return true;
    Operation *op = value.getDefiningOp();
    if (!op || !depth || op->getBlock() != block || op->getNumRegions() ||
        llvm::is_contained(local.others, op) ||
        !((canSpeculate(op) && !needsTokens(op)) ||
          isa<memref::AllocOp, memref::AllocaOp>(op)) ||
        !llvm::all_of(op->getOperands(), [&](Value operand) {
          return self(self, operand, depth - 1);
        }))
      return false;
    moved.insert(op);
    return true;
  };
  if (!reach(reach, target, 4))
    return "the target does not exist yet";
  if (!canStandIn(target))
    return "the target has another layout";

  MemoryModel start = getMemoryModel(first);
  if (start.kind == MemoryModel::Kind::Copy && start.uses[0].buffer == target &&
      start.uses[1].buffer == local.buffer)
    copyIn = first;
  if (Operation *conflict =
          findConflict(first, copy, target, /*onlyWrites=*/false))
    return describeOp(conflict) + " may use the target meanwhile";
  // After the copy, the two must stay equal for as long as the temporary is
  // read.
  for (Operation *op : local.accesses)
    if (copy->isBeforeInBlock(block->findAncestorOpInBlock(*op)) &&
        isWrittenBy(op))
      return describeOp(op) + " writes it after the copy";
  if (Operation *conflict =
          findConflict(copy, last, target, /*onlyWrites=*/true))
    return describeOp(conflict) + " may change the target";
  return "";
}

void CopyRemover::replaceWith(Value other,
                              SmallVectorImpl<Operation *> &erased) {
  for (Operation *op : moved)
    op->moveBefore(firstUse);
  auto remove = [&](Operation *op) {
    op->dropAllReferences();
    op->remove();
    erased.push_back(op);
  };
  llvm::for_each(local.frees, remove);
  remove(copy);
  if (copyIn)
    remove(copyIn);
  Value(local.buffer).replaceAllUsesWith(other);
  remove(local.buffer.getDefiningOp());
}

static bool removeTemporary(Operation *allocation, const ObjectContext &context,
                            DominanceInfo &dominance,
                            SmallVectorImpl<Operation *> &erased) {
  std::optional<LocalBuffer> local = LocalBuffer::find(allocation);
  if (!local)
    return false;
  // Only the first copy can fill it, and the last is the likeliest to empty it.
  SmallVector<Operation *> copies =
      llvm::filter_to_vector(local->accesses, [&](Operation *op) {
        return op->getBlock() == allocation->getBlock() &&
               getMemoryModel(op).kind == MemoryModel::Kind::Copy;
      });
  llvm::sort(copies, [](Operation *first, Operation *second) {
    return first->isBeforeInBlock(second);
  });
  if (copies.size() > 2)
    copies.erase(copies.begin() + 1, copies.end() - 1);

  for (Operation *copy : copies) {
    MemoryModel model = getMemoryModel(copy);
    Value source = model.uses[0].buffer, target = model.uses[1].buffer;
    if ((source == local->buffer) == (target == local->buffer))
      continue;
    bool isFilled = target == local->buffer;
    CopyRemover remover(*local, copy, context, dominance);
    std::string obstacle = isFilled ? remover.checkReadingSource(source)
                                    : remover.checkWritingTarget(target);
    if (!obstacle.empty()) {
      kBufferReporter.missed(copy, "CopyStays",
                             "copy of a temporary stays: " + Twine(obstacle));
    } else if (kBufferReporter.mayRewrite(copy)) {
      kBufferReporter.passed(
          copy, "CopyRemoved",
          isFilled ? "copy removed: its source is read instead"
                   : "copy removed: its target is written directly");
      remover.replaceWith(isFilled ? source : target, erased);
      return true;
    }
  }
  return false;
}

void memopt::mem::detail::removeTemporaries(
    SmallVectorImpl<Operation *> &allocations, const ObjectContext &context,
    SmallVectorImpl<Operation *> &erased) {
  DominanceInfo dominance;
  llvm::erase_if(allocations, [&](Operation *allocation) {
    return removeTemporary(allocation, context, dominance, erased);
  });
}
