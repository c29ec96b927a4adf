//===- Collections.cpp - Transformations of programs on coll --------------===//
//
// None adds an op that can fault. They also avoid making a loop copy a large
// collection in each step, which would keep the meaning but never finish.
//
//===----------------------------------------------------------------------===//

#include "OpEditing.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace memopt;
using namespace memopt::fuzz;

/// Lowering saves a copy by moving a read of an old value above the update,
/// which it cannot do once either is hidden in a region or a call.
static Refusal checkReadsOfOldValue(Operation &op) {
  for (Operation *user : op.getOperand(0).getUsers()) {
    Operation *other = op.getBlock()->findAncestorOpInBlock(*user);
    if (other && other != &op &&
        coll::asUpdate(other->isBeforeInBlock(&op) ? user : &op))
      return "the old value is used after an update";
  }
  return nullptr;
}

static coll::Step field(int64_t number) { return {number, {}}; }

namespace {
/// Adds ops on collections.
class Editor : public OpEditor {
public:
  using OpEditor::OpEditor;

  Value createEmpty(Type type) {
    return coll::NewOp::create(*this, type, ValueRange());
  }
  Value createWrite(Value base, coll::PathRef path, Value value) {
    return coll::WriteOp::create(*this, base, path, value);
  }

  /// An `i64` that depends on `seed` and on most of `value`, but not on the
  /// order of an assoc.
  Value createDigest(Value value, Value seed, unsigned depth = 0);
};
} // namespace

Value Editor::createDigest(Value value, Value seed, unsigned depth) {
  Type type = value.getType(), word = getI64Type();
  auto mix = [&](Value sum, Value part) -> Value {
    Value spread = arith::MulIOp::create(*this, sum, getNumber(1000003));
    return arith::XOrIOp::create(*this, spread, part);
  };
  if (type.isIndex())
    return mix(arith::IndexCastOp::create(*this, word, value), seed);
  if (type.isIntOrFloat()) {
    unsigned width = type.getIntOrFloatBitWidth();
    if (isa<FloatType>(type))
      value = arith::BitcastOp::create(*this, getIntegerType(width), value);
    if (width < 64)
      value = arith::ExtUIOp::create(*this, word, value);
    else if (width > 64)
      value = arith::TruncIOp::create(*this, word, value);
    return mix(value, seed);
  }
  if (depth == 4)
    return seed;
  if (auto tuple = dyn_cast<coll::TupleType>(type)) {
    for (size_t i = 0; i < tuple.getFieldTypes().take_front(8).size(); ++i)
      seed = createDigest(coll::createLoad(*this, getLoc(), value, field(i)),
                          seed, depth + 1);
    return seed;
  }
  Type element = coll::getElementType(type);
  if (!element)
    return seed;

  auto fold = coll::FoldOp::create(*this, TypeRange(word), value, ValueRange(),
                                   ArrayRef<int64_t>(), ValueRange(seed),
                                   /*reverse=*/false);
  InsertionGuard guard(*this);
  Block *body = createBlock(&fold.getRegion());
  Value entry = getNumber(1);
  for (Type part : {coll::getKeyType(type), element})
    if (!isa<NoneType>(part))
      entry = createDigest(body->addArgument(part, getLoc()), entry, depth + 1);
  Value sum =
      arith::AddIOp::create(*this, body->addArgument(word, getLoc()), entry);
  coll::YieldOp::create(*this, ValueRange(sum), Value());
  return fold.getResult(0);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

namespace {

/// The first `times` that an update runs, reads all of the old value before and
/// after it, and stops the program if the two differ.
struct KeepOldValue : Transformation {
  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("times", times);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random,
                        [](Operation &op) { return !!coll::asUpdate(&op); });
    times = 1 + random.below(20);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkOp(variant, at))
      return refusal;
    Operation *op = variant.findOp(at);
    return coll::asUpdate(op) ? checkReadsOfOldValue(*op)
                              : "it is not an update";
  }
  void apply(Variant &variant) const override {
    Operation *update = variant.findOp(at);
    Value old = update->getOperand(0);
    Editor editor(update);
    Value count =
        editor.callOutside("memfuzz.tick", editor.getNumber(variant.getStep()));
    Value isEarly = arith::CmpIOp::create(editor, arith::CmpIPredicate::ult,
                                          count, editor.getNumber(times));
    auto branch = scf::IfOp::create(editor, update->getResultTypes(), isEarly,
                                    /*withElseRegion=*/true);
    update->replaceAllUsesWith(branch);

    // With a seed each, CSE cannot merge the digests.
    editor.setInsertionPointToEnd(branch.thenBlock());
    Value before = editor.createDigest(old, editor.createZero());
    Operation *copy = editor.clone(*update);
    Value after = editor.createDigest(old, editor.createZero());
    editor.callOutside("memfuzz.expect_equal", {before, after});
    scf::YieldOp::create(editor, copy->getResults());

    editor.setInsertionPointToEnd(branch.elseBlock());
    update->moveBefore(scf::YieldOp::create(editor, update->getResults()));
  }

  Site at;
  uint32_t times = 0;
};

/// Sends a new collection somewhere and back, before any of its uses. They all
/// see one value still, and so one order.
struct PassCollection : Transformation {
  static constexpr StringLiteral kRoutes[] = {
      "copy", "tuple", "seq", "assoc", "ref", "call", "loop", "branch"};

  static bool isNew(OpResult value) {
    Operation *op = value.getOwner();
    return coll::hasStorage(value.getType()) && !coll::asBorrow(op) &&
           !isa<coll::RefReadOp>(op);
  }

  void describe(Fields &fields) override {
    fields.text("at", at);
    fields.number("result", result);
    fields.choice("via", via, kRoutes);
  }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random, [](Operation &op) {
      return llvm::any_of(op.getOpResults(), isNew);
    });
    if (Operation *op = variant.findOp(at))
      result = random.below(op->getNumResults());
    via = random.pick(kRoutes);
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkOp(variant, at))
      return refusal;
    Operation *op = variant.findOp(at);
    if (result >= op->getNumResults() || !op->getNextNode())
      return "there is no such result";
    return isNew(op->getResult(result)) ? nullptr
                                        : "it is not a new collection";
  }
  void apply(Variant &variant) const override {
    Operation *op = variant.findOp(at);
    Value value = op->getResult(result);
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    Editor editor(op->getNextNode());
    Value arrived = emit(editor, value, variant.getStep());
    for (OpOperand *use : uses)
      use->set(arrived);
  }

  Value emit(Editor &editor, Value value, uint32_t step) const {
    Type type = value.getType(), word = editor.getI64Type();
    MLIRContext *context = editor.getContext();
    auto take = [&](Value holder, coll::Step where) {
      return coll::TakeOp::create(editor, holder, where).getElement();
    };
    auto createOpaquePosition = [&]() -> Value {
      return arith::IndexCastOp::create(editor, editor.getIndexType(),
                                        editor.createZero());
    };
    if (via == "copy")
      return coll::CopyOp::create(editor, value, coll::PathRef());
    if (via == "tuple") {
      Value pair =
          editor.createEmpty(coll::TupleType::get(context, {word, type}));
      return take(editor.createWrite(pair, field(1), value), field(1));
    }
    if (via == "seq") {
      Value seq = coll::InsertOp::create(
          editor, editor.createEmpty(coll::SeqType::get(context, type, "")),
          coll::Step{coll::Step::kEnd, {}}, value);
      return take(seq, {coll::Step::kIndex, createOpaquePosition()});
    }
    if (via == "assoc") {
      Value map =
          editor.createEmpty(coll::AssocType::get(context, word, type, ""));
      map = coll::InsertOp::create(
          editor, map, coll::Step{coll::Step::kIndex, editor.getNumber(0)},
          value);
      return take(map, {coll::Step::kIndex, editor.createZero()});
    }
    if (via == "ref") {
      Value ref = coll::RefNewOp::create(
          editor, coll::RefType::get(context, type), value, /*local=*/false);
      Value taken = coll::RefTakeOp::create(editor, ref, coll::PathRef());
      coll::RefFreeOp::create(editor, ref);
      return taken;
    }
    if (via == "call") {
      func::FuncOp helper =
          editor.createHelper("identity." + Twine(step), type, type);
      OpBuilder inside(helper.getBody());
      func::ReturnOp::create(inside, editor.getLoc(), helper.getArgument(0));
      return func::CallOp::create(editor, helper, value).getResult(0);
    }
    if (via == "loop") {
      Value start = createOpaquePosition(), one = editor.getPosition(1);
      auto loop = scf::ForOp::create(editor, start, one, one, value);
      editor.setInsertionPointToEnd(loop.getBody());
      Value copy = coll::CopyOp::create(editor, loop.getRegionIterArg(0),
                                        coll::PathRef());
      scf::YieldOp::create(editor, copy);
      return loop.getResult(0);
    }
    assert(via == "branch" && "unknown route");
    Value never = arith::TruncIOp::create(editor, editor.getI1Type(),
                                          editor.createZero());
    auto branch =
        scf::IfOp::create(editor, type, never, /*withElseRegion=*/true);
    editor.setInsertionPointToEnd(branch.thenBlock());
    scf::YieldOp::create(editor, editor.createEmpty(type));
    editor.setInsertionPointToEnd(branch.elseBlock());
    scf::YieldOp::create(editor, value);
    return branch.getResult(0);
  }

  Site at;
  uint32_t result = 0;
  std::string via;
};

/// Moves an op on a path into a function of its own.
struct OutlineOp : Transformation {
  static Refusal checkKind(Operation &op) {
    if (!isa<coll::PathOpInterface>(op) || op.getNumRegions())
      return "it is not an op on a path, or has a region";
    if (!isa<coll::RefTakeOp>(op) && !coll::asUpdate(&op) &&
        llvm::any_of(op.getResultTypes(), coll::hasStorage))
      return "returning its result would take a copy";
    return checkReadsOfOldValue(op);
  }

  void describe(Fields &fields) override { fields.text("at", at); }
  void choose(const Variant &variant, Random &random) override {
    at = variant.pickOp(random, [](Operation &op) { return !checkKind(op); });
  }
  Refusal check(const Variant &variant) const override {
    if (Refusal refusal = checkOp(variant, at))
      return refusal;
    return checkKind(*variant.findOp(at));
  }
  void apply(Variant &variant) const override {
    Operation *op = variant.findOp(at);
    Editor editor(op);
    func::FuncOp helper =
        editor.createHelper("outlined." + Twine(variant.getStep()),
                            op->getOperandTypes(), op->getResultTypes());
    op->replaceAllUsesWith(
        func::CallOp::create(editor, helper, op->getOperands()));
    op->setOperands(helper.front().getArguments());
    editor.setInsertionPointToEnd(&helper.front());
    op->moveBefore(func::ReturnOp::create(editor, op->getResults()));
  }

  Site at;
};

} // namespace

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

namespace {
/// What a module does with its types, nested ones included.
struct TypeUses {
  explicit TypeUses(const Variant &variant);

  static std::string spell(Type type) {
    std::string text;
    llvm::raw_string_ostream(text) << type;
    return text;
  }
  Type find(StringRef spelling) const {
    const auto *found =
        llvm::find_if(all, [&](Type type) { return spell(type) == spelling; });
    return found == all.end() ? Type() : *found;
  }
  template <typename... T>
  std::string pick(Random &random) const {
    auto fitting = llvm::filter_to_vector(all, llvm::IsaPred<T...>);
    return fitting.empty() ? "" : spell(random.pick(fitting));
  }

  SetVector<Type> all;
  /// Those whose layout other code may rely on.
  DenseSet<Type> exposed;
  /// Those that are part of a key, or are what `coll.keys` yields.
  DenseSet<Type> ofKeys;
  /// Those whose order is looked at.
  DenseSet<Type> traversed;
};
} // namespace

TypeUses::TypeUses(const Variant &variant) {
  if (!variant.getColl())
    return;
  auto addParts = [](auto &set, Type type) {
    type.walk([&](Type part) { set.insert(part); });
  };
  variant.getColl().walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (!all.contains(type))
        addParts(all, type);
    auto function = dyn_cast<func::FuncOp>(op);
    if (function && (!function.isPrivate() || function.isExternal()))
      addParts(exposed, function.getFunctionType());
    if (isa<UnrealizedConversionCastOp>(op))
      addParts(exposed,
               FunctionType::get(op->getContext(), op->getOperandTypes(),
                                 op->getResultTypes()));
    if (isa<coll::KeysOp>(op))
      ofKeys.insert(op->getResult(0).getType());
    if (isa<coll::FoldOp, coll::UpdateOp, coll::KeysOp, coll::CursorFirstOp,
            coll::CursorLastOp, coll::CursorNextOp, coll::CursorPreviousOp,
            coll::ScanOp>(op))
      traversed.insert(cast<coll::PathOpInterface>(op).getTargetType());
  });
  for (Type type : all)
    if (auto assoc = dyn_cast<coll::AssocType>(type))
      addParts(ofKeys, assoc.getKeyType());
}

static Refusal checkType(const Variant &variant, const TypeUses &uses,
                         Type type) {
  if (Refusal refusal = checkModule(variant))
    return refusal;
  if (!type)
    return "no op yields such a type";
  // It has a second spelling, within its tuple or outside, which must agree.
  if (type.walk([](coll::SelfType) { return WalkResult::interrupt(); })
          .wasInterrupted())
    return "the type is recursive";
  return uses.exposed.contains(type) ? "other code may know the type" : nullptr;
}

static void replaceType(ModuleOp module, Type from, Type to) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](Type type) -> std::optional<std::pair<Type, WalkResult>> {
        if (type != from)
          return std::nullopt;
        return std::pair(to, WalkResult::skip());
      });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

namespace {

/// Gives all assocs of one type another implementation.
struct ChangeImplementation : Transformation {
  static constexpr StringLiteral kNames[] = {"open",   "hash",  "ordered",
                                             "bitset", "dense", "adaptive"};

  void describe(Fields &fields) override {
    fields.text("type", type);
    fields.choice("to", to, kNames);
  }
  void choose(const Variant &variant, Random &random) override {
    type = TypeUses(variant).pick<coll::AssocType>(random);
    to = random.pick(kNames);
  }
  Refusal check(const Variant &variant) const override {
    TypeUses uses(variant);
    auto assoc = dyn_cast_or_null<coll::AssocType>(uses.find(type));
    if (Refusal refusal = checkType(variant, uses, assoc))
      return refusal;
    if (assoc.getImplementation() == getName())
      return "it has that implementation";
    if (assoc.getImplementation() == "ordered" &&
        uses.traversed.contains(assoc))
      return "the program relies on its order";
    auto key = dyn_cast<IntegerType>(assoc.getKeyType());
    unsigned width = key                            ? key.getWidth()
                     : assoc.getKeyType().isIndex() ? 64
                                                    : -1;
    if ((to == "adaptive" && width > 64) ||
        (to == "bitset" && !isa<NoneType>(assoc.getValueType())))
      return "the implementation cannot hold it";
    if ((to == "bitset" || to == "dense") && width > 16)
      return "a key may be too large";
    return nullptr;
  }
  void apply(Variant &variant) const override {
    auto assoc = cast<coll::AssocType>(TypeUses(variant).find(type));
    replaceType(variant.getColl(), assoc,
                coll::AssocType::get(assoc.getContext(), assoc.getKeyType(),
                                     assoc.getValueType(), getName()));
  }

  StringRef getName() const { return to == "open" ? "" : StringRef(to); }

  std::string type, to;
};

/// Adds a last field to a tuple, which is written with each other field but
/// never read. A collection of scalars first gets tuples for elements.
struct AddDeadField : Transformation {
  static constexpr StringLiteral kFields[] = {"i8", "i64", "seq"};

  void describe(Fields &fields) override {
    fields.text("type", type);
    fields.choice("field", kind, kFields);
  }
  void choose(const Variant &variant, Random &random) override {
    type =
        TypeUses(variant).pick<coll::TupleType, coll::SeqType, coll::AssocType>(
            random);
    kind = random.pick(kFields);
  }
  Refusal check(const Variant &variant) const override {
    TypeUses uses(variant);
    Type old = uses.find(type);
    if (Refusal refusal = checkType(variant, uses, old))
      return refusal;
    if (uses.ofKeys.contains(old))
      return "the type holds keys";
    if (isa<coll::TupleType>(old) ||
        (coll::isCollection(old) &&
         coll::getElementType(old).isIntOrIndexOrFloat()))
      return nullptr;
    return "it is neither a tuple nor a collection of numbers";
  }
  void apply(Variant &variant) const override {
    Type old = TypeUses(variant).find(type);
    MLIRContext *context = old.getContext();
    Type dead = IntegerType::get(context, kind == "i8" ? 8 : 64);
    if (kind == "seq")
      dead = coll::SeqType::get(context, dead, "");
    auto oldTuple = dyn_cast<coll::TupleType>(old);
    SmallVector<Type> fields =
        oldTuple ? llvm::to_vector(oldTuple.getFieldTypes())
                 : SmallVector<Type>{coll::getElementType(old)};
    fields.push_back(dead);
    auto tuple = coll::TupleType::get(context, fields);
    Type wider = tuple;
    if (auto seq = dyn_cast<coll::SeqType>(old))
      wider = coll::SeqType::get(context, tuple, seq.getImplementation());
    else if (auto map = dyn_cast<coll::AssocType>(old))
      wider = coll::AssocType::get(context, map.getKeyType(), tuple,
                                   map.getImplementation());

    // The ops that reach a part of an `old`.
    SmallVector<coll::PathOpInterface> users;
    variant.getColl().walk([&](coll::PathOpInterface op) {
      size_t depth = op.getSteps().size();
      if (isa<coll::FoldOp, coll::UpdateOp>(op)
              ? op.getTargetType() == old
              : depth && op.getTypeAt(depth - 1) == old)
        users.push_back(op);
    });
    replaceType(variant.getColl(), old, wider);
    for (coll::PathOpInterface op : users) {
      if (!oldTuple)
        wrapElement(op, tuple);
      if (isa<coll::WriteOp, coll::RefWriteOp>(op))
        writeDeadField(op, tuple);
    }
  }

  static Value createJunk(Editor &editor, coll::TupleType tuple) {
    Type dead = tuple.getFieldTypes().back();
    if (isa<coll::SeqType>(dead))
      return coll::NewOp::create(editor, dead, editor.getPosition(2));
    return arith::ConstantIntOp::create(editor, dead, 90);
  }

  /// Makes `op` find its scalar in the first field of `tuple`.
  static void wrapElement(coll::PathOpInterface op, coll::TupleType tuple) {
    Editor editor(op);
    auto pack = [&](OpOperand &scalar) {
      Value record =
          editor.createWrite(editor.createEmpty(tuple), field(0), scalar.get());
      scalar.set(
          editor.createWrite(record, field(1), createJunk(editor, tuple)));
    };
    if (isa<coll::ReadOp, coll::WriteOp, coll::TakeOp>(op)) {
      coll::Path path = op.getPath();
      path.push_back(field(0));
      op.setPath(path);
    } else if (auto insert = dyn_cast<coll::InsertOp>(*op)) {
      if (insert.getValue())
        pack(insert.getValueMutable()[0]);
    } else if (isa<coll::FoldOp, coll::UpdateOp>(op)) {
      Block &body = op->getRegion(0).front();
      BlockArgument element = body.getArgument(1);
      element.setType(tuple);
      editor.setInsertionPointToStart(&body);
      auto scalar = coll::ReadOp::create(editor, element, field(0));
      element.replaceAllUsesExcept(scalar, scalar);
      editor.setInsertionPoint(body.getTerminator());
      if (isa<coll::UpdateOp>(op))
        pack(body.getTerminator()->getOpOperand(0));
    }
  }

  static void writeDeadField(coll::PathOpInterface write,
                             coll::TupleType tuple) {
    Editor editor(write->getNextNode());
    coll::Path path = write.getPath();
    path.back() = field(tuple.getFieldTypes().size() - 1);
    Value junk = createJunk(editor, tuple);
    if (isa<coll::RefWriteOp>(write)) {
      coll::RefWriteOp::create(editor, write.getBase(), path, junk);
      return;
    }
    Value result = write->getResult(0);
    Value next = editor.createWrite(result, path, junk);
    result.replaceAllUsesExcept(next, next.getDefiningOp());
  }

  std::string type, kind;
};

} // namespace

bool fuzz::orderAssocs(Variant &variant) {
  // Each change respells the types that hold the one changed.
  ChangeImplementation change;
  change.to = "ordered";
  auto findNext = [&] {
    TypeUses uses(variant);
    return llvm::any_of(uses.all, [&](Type type) {
      change.type = TypeUses::spell(type);
      return uses.traversed.contains(type) && !change.check(variant);
    });
  };
  bool hasChanged = false;
  for (; findNext(); hasChanged = true)
    change.apply(variant);
  return hasChanged;
}

ArrayRef<Kind> fuzz::getCollectionKinds() {
  static constexpr Kind kinds[] = {
      {"keep-old-value", 2, create<KeepOldValue>},
      {"pass-collection", 2, create<PassCollection>},
      {"outline-op", 2, create<OutlineOp>},
      {"change-implementation", 1, create<ChangeImplementation>},
      {"add-dead-field", 1, create<AddDeadField>},
  };
  return kinds;
}
