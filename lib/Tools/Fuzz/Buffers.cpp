//===- Buffers.cpp - Transformations of programs on memref ----------------===//
//
// They know an op by its `MemoryModel`, and so apply to any dialect that has
// one.
//
//===----------------------------------------------------------------------===//

#include "OpEditing.h"
#include "memopt/Interfaces/MemoryModel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::fuzz;

/// A buffer may be copied or filled at each access, so it must be small.
constexpr int64_t kMaxBufferElements = 4096;

static MemoryModel findModel(Operation *op) {
  return llvm::any_of(op->getOperands(), isBuffer) ||
                 llvm::any_of(op->getResults(), isBuffer)
             ? getMemoryModel(op)
             : MemoryModel();
}

static Refusal checkBufferOp(const Variant &variant, const Site &site) {
  if (Refusal refusal = checkOp(variant, site))
    return refusal;
  for (Operation *parent = variant.findOp(site)->getParentOp();
       !isa<func::FuncOp>(parent); parent = parent->getParentOp())
    if (!llvm::is_contained({"scf", "affine"},
                            parent->getName().getDialectNamespace()))
      return "the op is in a region with special rules";
  return nullptr;
}

/// Whether `buffer` can be allocated again, and copied with `memcpy`.
static Refusal checkSmallBuffer(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || !type.hasStaticShape() || !type.getLayout().isIdentity() ||
      type.getMemorySpace() || !type.getNumElements() ||
      type.getNumElements() > kMaxBufferElements ||
      !type.getElementType().isSignlessIntOrIndexOrFloat())
    return "the buffer is not a small, dense array of numbers";
  return nullptr;
}

/// Whether two parts of the program may use one buffer at once.
static bool hasParallelism(ModuleOp module) {
  return module
      .walk([](Operation *op) {
        StringRef name = op->getName().getStringRef();
        return WalkResult(failure(name.ends_with(".parallel") ||
                                  name.ends_with(".forall") ||
                                  llvm::is_contained({"async", "gpu", "omp"},
                                                     name.split('.').first)));
      })
      .wasInterrupted();
}

namespace {

/// Adds ops on buffers.
class BufferEditor : public OpEditor {
public:
  explicit BufferEditor(Operation *at)
      : OpEditor(at), function(at->getParentOfType<func::FuncOp>()) {
    getContext()->loadDialect<linalg::LinalgDialect, memref::MemRefDialect>();
  }

  Value createSlot(MemRefType type) {
    InsertionGuard guard(*this);
    setInsertionPointToStart(&function.front());
    return memref::AllocaOp::create(*this, type);
  }
  Value createJunk(Type type) {
    return arith::ConstantOp::create(
        *this, isa<FloatType>(type)
                   ? TypedAttr(getFloatAttr(type, 90))
                   : getIntegerAttr(type, type.isInteger(1) ? 0 : 3));
  }

private:
  func::FuncOp function;
};

/// Gives a load, store or fill a copy of its buffer. A write is copied back. A
/// load moves down to its first user, past the program's own writes.
struct CopyBuffer : Transformation {
  static constexpr StringLiteral kPlaces[] = {"heap", "stack"};

  static Refusal checkAccess(Operation &op) {
    MemoryModel model = findModel(&op);
    if (!model.isLoadOrStore() && model.kind != MemoryModel::Kind::Fill)
      return "it is not a load, a store or a fill";
    if (model.uses[0].coverage == BufferUse::Coverage::Beyond)
      return "the access may leave its buffer";
    return checkSmallBuffer(model.uses[0].buffer);
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.choice("place", place, kPlaces);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random, [](Operation &op) { return !checkAccess(op); });
    place = random.pick(kPlaces);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkBufferOp(variant, at))
      return refusal;
    if (Refusal refusal = checkAccess(*variant.findOp(at)))
      return refusal;
    return hasParallelism(variant.getColl())
               ? "another iteration may use the rest of the buffer"
               : nullptr;
  }
  void apply(Variant &variant) const override {
    Operation *op = variant.findOp(at);
    MemoryModel model = getMemoryModel(op);
    Value buffer = model.uses[0].buffer;
    auto type = cast<MemRefType>(buffer.getType());
    BufferEditor editor(op);
    Value copy = place == "heap" ? memref::AllocOp::create(editor, type)
                                 : editor.createSlot(type);
    if (model.kind != MemoryModel::Kind::Fill)
      memref::CopyOp::create(editor, buffer, copy);
    op->replaceUsesOfWith(buffer, copy);
    if (model.kind == MemoryModel::Kind::Load)
      op->moveBefore(findFirstUser(op));
    editor.setInsertionPointAfter(op);
    if (model.kind != MemoryModel::Kind::Load)
      memref::CopyOp::create(editor, copy, buffer);
    if (place == "heap")
      memref::DeallocOp::create(editor, copy);
  }

  /// The first op in the block of `op` that holds a user, or else the last.
  static Operation *findFirstUser(Operation *op) {
    Operation *first = &op->getBlock()->back();
    for (Operation *user : op->getUsers())
      if (Operation *outer = op->getBlock()->findAncestorOpInBlock(*user);
          outer && outer->isBeforeInBlock(first))
        first = outer;
    return first;
  }

  Site at;
  std::string place;
};

/// Fills a buffer with junk where its contents mean nothing: after it is
/// allocated, or before it is filled or freed.
struct AddDeadFill : Transformation {
  static Value findBuffer(Operation &op) {
    using enum MemoryModel::Kind;
    MemoryModel model = findModel(&op);
    if (model.allocates() && !model.source)
      return op.getResult(0);
    return model.kind == Fill || model.kind == Free ? model.uses[0].buffer
                                                    : Value();
  }

  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random, [](Operation &op) { return !!findBuffer(op); });
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkBufferOp(variant, at))
      return refusal;
    Value buffer = findBuffer(*variant.findOp(at));
    return buffer ? checkSmallBuffer(buffer)
                  : "it does not allocate, fill or free a buffer";
  }
  void apply(Variant &variant) const override {
    Operation *op = variant.findOp(at);
    Value buffer = findBuffer(*op);
    BufferEditor editor(op);
    if (buffer.getDefiningOp() == op)
      editor.setInsertionPointAfter(op);
    linalg::FillOp::create(
        editor,
        editor.createJunk(cast<MemRefType>(buffer.getType()).getElementType()),
        buffer);
  }

  Site at;
};

/// Gives an access or a call an alias of one of its buffers.
struct PassBuffer : Transformation {
  static constexpr StringLiteral kAliases[] = {"cast", "subview", "select",
                                               "loop", "call",    "memory"};

  static bool canChange(OpOperand &use) {
    Operation *op = use.getOwner();
    return isa<MemRefType>(use.get().getType()) &&
           (isa<func::CallOp>(op) || findModel(op).onlyAccesses());
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("operand", operand);
    fields.choice("via", via, kAliases);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random, [](Operation &op) {
      return llvm::any_of(op.getOpOperands(), canChange);
    });
    if (Operation *op = variant.findOp(at)) {
      SmallVector<uint32_t> numbers;
      for (OpOperand &use : op->getOpOperands())
        if (canChange(use))
          numbers.push_back(use.getOperandNumber());
      operand = random.pick(numbers);
    }
    via = random.pick(kAliases);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkBufferOp(variant, at))
      return refusal;
    Operation *op = variant.findOp(at);
    if (operand >= op->getNumOperands() ||
        !canChange(op->getOpOperand(operand)))
      return "the operand is not the buffer of an access or a call";
    if (via == "memory" && hasParallelism(variant.getColl()))
      return "another iteration may use the slot";
    return via == "call" || via == "memory"
               ? nullptr
               : checkSmallBuffer(op->getOperand(operand));
  }
  void apply(Variant &variant) const override {
    Operation *op = variant.findOp(at);
    BufferEditor editor(op);
    op->setOperand(
        operand, emitAlias(editor, op->getOperand(operand), variant.getStep()));
  }

  Value emitAlias(BufferEditor &editor, Value buffer, uint32_t step) const {
    auto type = cast<MemRefType>(buffer.getType());
    if (via == "call") {
      func::FuncOp helper =
          editor.createHelper("identity." + Twine(step), type, type);
      OpBuilder inside = OpBuilder::atBlockEnd(&helper.front());
      func::ReturnOp::create(inside, helper.getLoc(), helper.getArgument(0));
      return func::CallOp::create(editor, helper, buffer).getResult(0);
    }
    if (via == "memory") {
      Value slot = editor.createSlot(MemRefType::get({}, type));
      memref::StoreOp::create(editor, buffer, slot);
      return memref::LoadOp::create(editor, slot);
    }
    if (via == "cast") {
      SmallVector<int64_t> unknown(type.getRank(), ShapedType::kDynamic);
      Value erased =
          memref::CastOp::create(editor, type.clone(unknown), buffer);
      return memref::CastOp::create(editor, type, erased);
    }

    Value zero = arith::IndexCastOp::create(editor, editor.getIndexType(),
                                            editor.createZero());
    if (via == "subview") {
      SmallVector<OpFoldResult> offsets(type.getRank(), zero);
      SmallVector<OpFoldResult> strides(type.getRank(), editor.getIndexAttr(1));
      Value view = memref::SubViewOp::create(
          editor, buffer, offsets,
          getAsIndexOpFoldResult(editor.getContext(), type.getShape()),
          strides);
      return memref::CastOp::create(editor, type, view);
    }
    Value decoy = editor.createSlot(type), one = editor.getPosition(1);
    if (via == "select")
      return arith::SelectOp::create(
          editor,
          arith::CmpIOp::create(editor, arith::CmpIPredicate::eq, zero, one),
          decoy, buffer);
    // The one iteration swaps the two.
    return scf::ForOp::create(
               editor, zero, one, one, ValueRange{decoy, buffer},
               [](OpBuilder &inside, Location loc, Value, ValueRange both) {
                 scf::YieldOp::create(inside, loc,
                                      ValueRange{both[1], both[0]});
               })
        .getResult(0);
  }

  Site at;
  uint32_t operand = 0;
  std::string via;
};

} // namespace

ArrayRef<Kind> fuzz::getBufferKinds() {
  static constexpr Kind kinds[] = {
      {"copy-buffer", 2, create<CopyBuffer>},
      {"add-dead-fill", 1, create<AddDeadFill>},
      {"pass-buffer", 2, create<PassBuffer>},
  };
  return kinds;
}
