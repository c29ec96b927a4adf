//===- ExpandOps.cpp - Ops that lowering writes with others ---------------===//
//
// Before ownership is assigned, these become simpler ops:
//
// - The region of a sort, or of another op with an order, becomes a function,
//   which borrows the elements and the values that it uses from outside.
// - The region of a `view` or a `modify` is put between two ops that keep its
//   value alive and in place.
// - `keys` that own memory, and a range of keys that is needed as an assoc, are
//   collected by a fold.
// - Inserting a new seq of zeros that has no other use becomes `insert_zeros`.
//
//===----------------------------------------------------------------------===//

#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace memopt::coll {

/// Whether a copy of the op that defines `value` is better than a capture.
static bool isFreeToRemake(Value value) {
  Operation *op = value.getDefiningOp();
  return op && (op->hasTrait<OpTrait::ConstantLike>() || isa<ConstantOp>(op) ||
                isZeroValue(value));
}

SetVector<Value> getCaptures(Region &region) {
  SetVector<Value> captures;
  getUsedValuesDefinedAbove(region, captures);
  captures.remove_if(isFreeToRemake);
  return captures;
}

func::FuncOp outline(Region &region, StringRef name, SymbolTable &symbols) {
  Block &body = region.front();
  Operation *end = body.getTerminator();
  OpBuilder builder = OpBuilder::atBlockBegin(&body);
  SetVector<Value> used;
  getUsedValuesDefinedAbove(region, used);
  unsigned firstCapture = body.getNumArguments();
  for (Value value : used)
    replaceAllUsesInRegionWith(
        value,
        isFreeToRemake(value)
            ? Value(builder.clone(*value.getDefiningOp())->getResult(0))
            : body.addArgument(value.getType(), value.getLoc()),
        region);

  auto function = func::FuncOp::create(
      region.getLoc(), name,
      builder.getFunctionType(body.getArgumentTypes(), end->getOperandTypes()));
  function.setPrivate();
  function->setAttr(kOutlinedAttrName, builder.getUnitAttr());
  bool lendsElements = isa<OrderOpInterface>(region.getParentOp());
  for (BlockArgument argument : body.getArguments())
    if (hasStorage(argument.getType()) &&
        (lendsElements || argument.getArgNumber() >= firstCapture))
      function.setArgAttr(argument.getArgNumber(), kBorrowedAttrName,
                          builder.getUnitAttr());
  builder.setInsertionPoint(end);
  func::ReturnOp::create(builder, end->getLoc(), end->getOperands());
  end->erase();
  function.getBody().takeBody(region);
  symbols.insert(function);
  return function;
}

Block &buildLoopBody(OpBuilder &builder, PathOpInterface loop) {
  Type container = loop.getTargetType();
  SmallVector<Type> types = {getKeyType(container)};
  if (!isa<NoneType>(getElementType(container)))
    types.push_back(getElementType(container));
  llvm::append_range(
      types, TypeRange(loop->getResults()).drop_front(bool(asUpdate(loop))));
  return *builder.createBlock(
      &loop->getRegion(0), {}, types,
      SmallVector<Location>(types.size(), loop.getLoc()));
}

/// Makes a region that yields a key compare two elements by their keys. A key
/// with storage can then borrow from its element.
static void compareByKeys(Block &body) {
  Operation *end = body.getTerminator();
  Value first = body.getArgument(0), key = end->getOperand(0);
  IRMapping second;
  second.map(first, body.addArgument(first.getType(), first.getLoc()));
  OpBuilder builder(end);
  for (Operation *op :
       llvm::to_vector(llvm::make_pointer_range(body.without_terminator())))
    builder.clone(*op, second);
  Value sign = CompareOp::create(builder, end->getLoc(), builder.getI32Type(),
                                 key, second.lookupOrDefault(key));
  end->setOperand(
      0, arith::CmpIOp::create(
             builder, end->getLoc(), arith::CmpIPredicate::slt, sign,
             arith::ConstantIntOp::create(builder, end->getLoc(), 0, 32)));
}

static LogicalResult outlineOrder(OrderOpInterface op, SymbolTable &symbols) {
  Region &region = op->getRegion(0);
  SetVector<Value> captures = getCaptures(region);
  if (llvm::any_of(captures,
                   [](Value each) { return isa<TensorType>(each.getType()); }))
    return op.emitOpError("uses a tensor in its region; bufferize that first");
  if (region.getNumArguments() == 1) {
    Type key = region.front().getTerminator()->getOperand(0).getType();
    if (isFlat(key))
      op.setKeyTypeAttr(TypeAttr::get(key));
    else
      compareByKeys(region.front());
  }
  op.getCapturesMutable().assign(getCaptures(region).getArrayRef());
  op.setCalleeAttr(
      FlatSymbolRefAttr::get(outline(region, "coll.order", symbols)));
  return success();
}

static void inlineBufferOp(Operation *op, IRRewriter &rewriter) {
  Location loc = op->getLoc();
  Block &body = op->getRegion(0).front();
  Operation *end = body.getTerminator();
  Type type = body.getArgument(0).getType();
  Value value = op->getOperand(0);
  if (isa<ModifyOp>(op))
    value = OwnOp::create(rewriter, loc, value.getType(), value);
  rewriter.inlineBlockBefore(
      &body, op, Value(ExposeOp::create(rewriter, loc, type, value)));
  SmallVector<Value> results;
  if (isa<ModifyOp>(op))
    results.push_back(OwnOp::create(rewriter, loc, value.getType(), value));
  else
    ExposeOp::create(rewriter, loc, type, value);
  llvm::append_range(results, end->getOperands());
  rewriter.eraseOp(end);
  rewriter.replaceOp(op, results);
}

/// Builds a `type` in a fold over `base` at `path`. `add` gets the result so
/// far, and the arguments of the fold's region.
static Value collect(OpBuilder &builder, Location loc, Type type, Value base,
                     PathRef path, function_ref<Value(Value, ValueRange)> add) {
  Value empty = createZero(builder, loc, type);
  if (!path.empty())
    base = createLoad(builder, loc, base, path);
  auto fold = FoldOp::create(builder, loc, type, base, ValueRange(),
                             ArrayRef<int64_t>(), empty, /*reverse=*/false);
  OpBuilder::InsertionGuard guard(builder);
  ValueRange arguments = buildLoopBody(builder, fold).getArguments();
  YieldOp::create(builder, loc, add(arguments.back(), arguments.drop_back()),
                  Value());
  return fold.getResult(0);
}

/// A copy that is written out draws no remark.
static Value copyIfStored(OpBuilder &builder, Value value) {
  return hasStorage(value.getType())
             ? CopyOp::create(builder, value.getLoc(), value, {})
             : value;
}

static void expandKeys(KeysOp op, IRRewriter &rewriter) {
  rewriter.replaceOp(
      op, collect(rewriter, op.getLoc(), op.getType(), op.getBase(),
                  op.getPath(), [&](Value keys, ValueRange entry) -> Value {
                    return InsertOp::create(rewriter, op.getLoc(), keys,
                                            Step{Step::kEnd, {}},
                                            copyIfStored(rewriter, entry[0]));
                  }));
}

/// Gives the uses that are no folds an assoc of their own.
static void expandKeyRange(SliceOp op, IRRewriter &rewriter) {
  auto needsAssoc = [](OpOperand &use) {
    return use.getOperandNumber() != 0 || !getKeyRange(use.getOwner());
  };
  if (op->use_empty())
    return rewriter.eraseOp(op);
  if (llvm::none_of(op->getUses(), needsAssoc))
    return;
  rewriter.setInsertionPointAfter(op);
  Value assoc = collect(
      rewriter, op.getLoc(), op.getType(), op, {},
      [&](Value range, ValueRange entry) -> Value {
        return InsertOp::create(
            rewriter, op.getLoc(), range, Step{Step::kIndex, entry[0]},
            entry.size() > 1 ? copyIfStored(rewriter, entry[1]) : Value());
      });
  rewriter.replaceUsesWithIf(op.getResult(), assoc, needsAssoc);
}

static void expandInsertOfZeros(InsertRangeOp op, IRRewriter &rewriter) {
  auto zeros = op.getSource().getDefiningOp<NewOp>();
  if (!zeros || zeros.getSizes().size() != 1 || !zeros->hasOneUse() ||
      op.getFrom() || op.getTo())
    return;
  rewriter.replaceOp(op, InsertZerosOp::create(
                             rewriter, op.getLoc(), op.getBase(), op.getPath(),
                             {zeros.getSizes()[0], op.getAt()}));
  rewriter.eraseOp(zeros);
}

LogicalResult expandOps(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  SymbolTable symbols(module);
  // Inner ops come first. Whether a range is needed as an assoc shows only once
  // the regions that use it have become functions.
  SmallVector<Operation *> ops;
  SmallVector<SliceOp> ranges;
  module.walk([&](Operation *op) {
    if (isa<OrderOpInterface, ViewOp, ModifyOp, KeysOp, InsertRangeOp>(op))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    if (auto order = dyn_cast<OrderOpInterface>(op)) {
      if (!op->getRegion(0).empty() && failed(outlineOrder(order, symbols)))
        return failure();
    } else if (auto keys = dyn_cast<KeysOp>(op)) {
      if (hasStorage(keys.getType().getElementType()))
        expandKeys(keys, rewriter);
    } else if (auto insert = dyn_cast<InsertRangeOp>(op)) {
      expandInsertOfZeros(insert, rewriter);
    } else {
      inlineBufferOp(op, rewriter);
    }
  }
  module.walk([&](SliceOp slice) {
    if (isa<AssocType>(slice.getType()))
      ranges.push_back(slice);
  });
  for (SliceOp range : ranges)
    expandKeyRange(range, rewriter);
  return success();
}

} // namespace memopt::coll
