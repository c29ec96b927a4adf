//===- ApplyNumbering.cpp - Put a numbering into the program --------------===//
//
// Carries out what Numbering.cpp has planned. At run time, a numbering is a
// heap object that holds a map from keys to numbers and a seq of the keys. The
// outermost function that needs it, its *maker*, makes one for each of its
// calls. The functions below that need it, the *takers*, get a ref to it as a
// last argument. Unlike an SSA value, an object needs no threading through
// loops and unwinding edges.
//
//===----------------------------------------------------------------------===//

#include "Numbering.h"
#include "Records.h"
#include "memopt/Dialect/Coll/Transforms/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace memopt::coll {

/// The number -1 is that of no key. `!key` is defined in front of this, and
/// `LOAD` stands for the op that reads a key from a seq.
constexpr StringLiteral kHelpers = R"mlir(
!numbers = !coll.assoc<!key, i32>
!keys = !coll.seq<!key>
!numbering = !coll.ref<!coll.tuple<!numbers, !keys>>

func.func private @find(%self: !numbering, %key: !key) -> i32 {
  %numbers = coll.ref.read %self[0] : !numbering
  %known = coll.has %numbers[%key] : !numbers
  %number = scf.if %known -> i32 {
    %found = coll.read %numbers[%key] : !numbers
    scf.yield %found : i32
  } else {
    %none = arith.constant -1 : i32
    scf.yield %none : i32
  }
  return %number : i32
}

func.func private @add(%self: !numbering, %key: !key) -> i32 {
  %numbers = coll.ref.read %self[0] : !numbering
  %known = coll.has %numbers[%key] : !numbers
  %number = scf.if %known -> i32 {
    %found = coll.read %numbers[%key] : !numbers
    scf.yield %found : i32
  } else {
    %fresh = func.call @append(%self, %key) : (!numbering, !key) -> i32
    scf.yield %fresh : i32
  }
  return %number : i32
}

func.func private @append(%self: !numbering, %key: !key) -> i32 {
  %numbers = coll.ref.take %self[0] : !numbering
  %keys = coll.ref.take %self[1] : !numbering
  %size = coll.size %keys : !keys
  // Once the numbers run out, this asks for a size that overflows.
  %limit = arith.constant 0xffffffff : index
  %huge = arith.constant -1 : index
  %full = arith.cmpi eq, %size, %limit : index
  %roomy = scf.if %full -> !keys {
    %never = coll.new(%huge) : !keys
    scf.yield %never : !keys
  } else {
    scf.yield %keys : !keys
  }
  %number = arith.index_castui %size : index to i32
  %moreNumbers = coll.insert %numbers[%key], %number : !numbers
  %moreKeys = coll.insert %roomy[end], %key : !keys
  coll.ref.write %self[0], %moreNumbers : !numbering
  coll.ref.write %self[1], %moreKeys : !numbering
  return %number : i32
}

func.func private @decode(%self: !numbering, %number: i32) -> !key {
  %keys = coll.ref.read %self[1] : !numbering
  %position = arith.index_castui %number : i32 to index
  %key = LOAD %keys[%position] : !keys
  return %key : !key
}

func.func private @count(%self: !numbering) -> index {
  %keys = coll.ref.read %self[1] : !numbering
  %size = coll.size %keys : !keys
  return %size : index
}

func.func private @forget(%self: !numbering, %kept: index) {
  %numbers = coll.ref.take %self[0] : !numbering
  %keys = coll.ref.take %self[1] : !numbering
  %size = coll.size %keys : !keys
  %one = arith.constant 1 : index
  %fewerNumbers = scf.for %position = %kept to %size step %one
      iter_args(%left = %numbers) -> !numbers {
    %key = LOAD %keys[%position] : !keys
    %less = coll.remove %left[%key] : !numbers
    scf.yield %less : !numbers
  }
  %fewerKeys = coll.remove_range %keys from %kept : !keys
  coll.ref.write %self[0], %fewerNumbers : !numbering
  coll.ref.write %self[1], %fewerKeys : !numbering
  return
}
)mlir";

namespace {
using Form = Numbering::Form;
using Translation = Numbering::Translation;

class Translator : ImplicitLocOpBuilder {
public:
  Translator(const Numbering &plan, ModuleOp module, SymbolTable &symbols);

  void retypeScalars();
  void translate();
  /// Adds operands, which moves the others, so it must come last.
  void passToTakers(const Calls &calls);

private:
  Value number(int64_t value) {
    return arith::ConstantIntOp::create(*this, value, 32);
  }
  bool hasStrings() const { return isString(slotType); }
  Value decode(Value number);
  Value getNumbering(Block *block);
  func::FuncOp getHelper(StringRef name);
  Value call(StringRef name, Value argument = {});
  Value castKey(Value key, Type to);
  Value pack(Value number, Value key);
  /// Yields `known` unless `hint` is no number, and else `unknown`.
  Value choose(Value hint, Type type, function_ref<Value()> known,
               function_ref<Value()> unknown);
  void setInsertionPointAfterDefinition(Value value);
  Value emit(const Translation &translation, Value hint);

  const Numbering &plan;
  SymbolTable &symbols;
  /// The type of the slots, and the integer type that the numbering has for it.
  Type slotType, keyType, eitherType, refType;
  OwningOpRef<ModuleOp> library;
  llvm::StringMap<func::FuncOp> helpers;
  DenseMap<Operation *, Value> numberings;
};
} // namespace

Translator::Translator(const Numbering &plan, ModuleOp module,
                       SymbolTable &symbols)
    : ImplicitLocOpBuilder(module.getLoc(), module.getContext()), plan(plan),
      symbols(symbols), slotType(plan.slots.front()->type),
      keyType(slotType.isIndex() ? getI64Type() : slotType),
      eitherType(hasStrings() ? Type()
                              : LLVM::LLVMStructType::getLiteral(
                                    context, {getI32Type(), keyType})) {
  std::string text;
  llvm::raw_string_ostream(text)
      << "!key = " << keyType
      << llvm::join(llvm::split(kHelpers, "LOAD"),
                    hasStrings() ? "coll.get" : "coll.read");
  library = parseSourceString<ModuleOp>(text, ParserConfig(context));
  assert(library && "the helpers do not parse");
  // The helpers only borrow a string, so that a known one is not copied.
  library->walk([&](InsertOp insert) {
    OpBuilder builder(insert);
    if (isString(insert.getValue().getType()))
      insert.getValueMutable().assign(
          CopyOp::create(builder, insert.getLoc(), insert.getValue(), {}));
  });
  refType = library->lookupSymbol<func::FuncOp>("add").getArgumentTypes()[0];
}

void Translator::retypeScalars() {
  for (auto [value, form] : plan.forms) {
    value.setType(form == Form::Number ? getI32Type() : eitherType);
    for (Operation *user : llvm::make_early_inc_range(value.getUsers()))
      if (isa<LLVM::DbgValueOp>(user))
        user->erase();
  }
}

Value Translator::getNumbering(Block *block) {
  return numberings.at(
      block->getParent()->getParentOfType<FunctionOpInterface>());
}

func::FuncOp Translator::getHelper(StringRef name) {
  if (func::FuncOp known = helpers.lookup(name))
    return known;
  func::FuncOp helper = library->lookupSymbol<func::FuncOp>(name).clone();
  helper.setName(("coll.numbering." + name).str());
  Location site = UnknownLoc::get(context);
  helper.walk([&](Operation *op) {
    op->setLoc(site);
    if (auto inner = dyn_cast<func::CallOp>(op))
      inner.setCallee(getHelper(inner.getCallee()).getName());
  });
  symbols.insert(helper);
  return helpers[name] = helper;
}

Value Translator::call(StringRef name, Value argument) {
  SmallVector<Value, 2> arguments = {getNumbering(getInsertionBlock())};
  if (argument)
    arguments.push_back(argument);
  auto made = func::CallOp::create(*this, getHelper(name), arguments);
  return made.getNumResults() ? made.getResult(0) : Value();
}

/// A string is read in place, where it can borrow from the numbering.
Value Translator::decode(Value number) {
  if (!hasStrings())
    return castKey(call("decode", number), slotType);
  Value keys =
      RefReadOp::create(*this, getNumbering(getInsertionBlock()), Step{1, {}});
  return GetOp::create(*this, keys,
                       Step{Step::kIndex, arith::IndexCastUIOp::create(
                                              *this, getIndexType(), number)});
}

Value Translator::castKey(Value key, Type to) {
  if (key.getType() == to)
    return key;
  return arith::IndexCastUIOp::create(*this, to, key);
}

Value Translator::pack(Value number, Value key) {
  Value either = LLVM::ZeroOp::create(*this, eitherType);
  either =
      LLVM::InsertValueOp::create(*this, either, number, ArrayRef<int64_t>{0});
  if (!key)
    return either;
  return LLVM::InsertValueOp::create(*this, either, key, ArrayRef<int64_t>{1});
}

Value Translator::choose(Value hint, Type type, function_ref<Value()> known,
                         function_ref<Value()> unknown) {
  if (!hint)
    return unknown();
  Value isKnown =
      arith::CmpIOp::create(*this, arith::CmpIPredicate::ne, hint, number(-1));
  auto branch =
      scf::IfOp::create(*this, type, isKnown, /*withElseRegion=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(*this, known());
  setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(*this, unknown());
  return branch.getResult(0);
}

void Translator::setInsertionPointAfterDefinition(Value value) {
  setInsertionPointAfterValue(value);
  if (!value.getDefiningOp() &&
      isa<LLVM::LandingpadOp>(value.getParentBlock()->front()))
    setInsertionPointAfter(&value.getParentBlock()->front());
}

Value Translator::emit(const Translation &translation, Value hint) {
  Value value = translation.value, key;
  if (translation.point)
    setInsertionPoint(translation.point);
  else
    setInsertionPointAfterDefinition(value);
  setLoc(translation.point ? translation.point->getLoc() : value.getLoc());

  switch (plan.getForm(value)) {
  case Form::Number:
    return translation.kind == Translation::Pack ? pack(value, {})
                                                 : decode(value);
  case Form::Either:
    if (translation.kind == Translation::Pack && !hint)
      return value;
    key = LLVM::ExtractValueOp::create(*this, value, ArrayRef<int64_t>{1});
    if (!hint)
      hint = LLVM::ExtractValueOp::create(*this, value, ArrayRef<int64_t>{0});
    break;
  case Form::Key:
    key = castKey(value, keyType);
    // The program may never use it as a key, so it may be poison.
    if (!hasStrings() &&
        (!translation.point || translation.kind == Translation::Pack))
      key = LLVM::FreezeOp::create(*this, key);
  }

  if (translation.kind == Translation::Pack)
    return pack(hint ? hint : number(-1), key);
  if (translation.kind == Translation::Decode)
    return castKey(choose(
                       hint, keyType, [&] { return call("decode", hint); },
                       [&] { return key; }),
                   slotType);
  return choose(
      hint, getI32Type(), [&] { return hint; },
      [&] {
        return call(translation.kind == Translation::Add ? "add" : "find", key);
      });
}

void Translator::translate() {
  for (Operation *op : plan.takers) {
    auto taker = cast<func::FuncOp>(op);
    [[maybe_unused]] LogicalResult status = taker.insertArgument(
        taker.getNumArguments(), refType, {}, op->getLoc());
    assert(succeeded(status) && "a 'func.func' takes any type");
    numberings[op] = taker.getArguments().back();
  }
  for (Operation *maker : plan.makers) {
    setInsertionPointToStart(&maker->getRegion(0).front());
    numberings[maker] =
        RefNewOp::create(*this, maker->getLoc(), refType, Value(),
                         /*local=*/true);
  }

  SmallVector<Value> results;
  for (const Translation &translation : plan.translations) {
    results.push_back(emit(
        translation, translation.hint ? results[*translation.hint] : Value()));
    for (OpOperand *use : translation.uses)
      use->set(results.back());
  }
  for (auto [use, constant, isPacked] : plan.constantUses) {
    setInsertionPoint(use->getOwner());
    setLoc(use->getOwner()->getLoc());
    use->set(isPacked ? pack(number(constant), {}) : number(constant));
  }

  // These go in front of all that the lines above have put into a block.
  for (const Loop *loop : plan.forgetful) {
    setLoc(loop->getEntryOp()->getLoc());
    setInsertionPoint(loop->getEntryOp());
    Value kept = call("count");
    setInsertionPointToStart(loop->getHeaderBlock());
    call("forget", kept);
  }
  for (Operation *maker : plan.makers) {
    Block *entry = &maker->getRegion(0).front();
    Operation *made = numberings[maker].getDefiningOp();
    made->moveBefore(entry, entry->begin());
    setLoc(maker->getLoc());
    setInsertionPointAfter(made);
    for (uint64_t key : llvm::make_first_range(plan.constants))
      call("add",
           hasStrings()
               ? createZero(*this, getLoc(), keyType)
               : arith::ConstantOp::create(
                     *this, getIntegerAttr(
                                keyType,
                                APInt(keyType.getIntOrFloatBitWidth(), key))));
  }
}

void Translator::passToTakers(const Calls &calls) {
  for (Operation *taker : plan.takers) {
    for (Operation *op : calls.getCallers(taker)) {
      auto invoke = dyn_cast<InvokeOp>(op);
      (invoke ? invoke.getArgsMutable()
              : cast<func::CallOp>(op).getOperandsMutable())
          .append(getNumbering(op->getBlock()));
    }
  }
}

void applyNumberings(ArrayRef<Numbering> numberings,
                     const LayoutAnalysis &layouts, LayoutEditor &editor) {
  // Beyond this, a few keys could cost much more than the numbering itself.
  constexpr uint64_t kMostDenseBytes = 32;
  ModuleOp module = editor.getModule();
  const OpFrequencies &frequencies = editor.getFrequencies();
  SymbolTable symbols(module);
  std::deque<Translator> translators;
  DenseSet<Part *> slots;
  for (const Numbering &numbering : numberings) {
    translators.emplace_back(numbering, module, symbols).retypeScalars();
    slots.insert_range(numbering.slots);
  }
  editor.retype(layouts, [&](Part *part, Type type) -> Type {
    if (slots.contains(part))
      return IntegerType::get(type.getContext(), 32);
    auto assoc = dyn_cast<AssocType>(type);
    if (!assoc || !slots.contains(part->getKey()))
      return type;
    bool isIndexed = frequencies.isSweptOnce(part) &&
                     estimateBytes(assoc.getValueType()) <= kMostDenseBytes;
    return withImplementation(type, isIndexed ? getIndexing(type) : "adaptive");
  });
  for (Translator &translator : translators)
    translator.translate();
  for (Translator &translator : translators)
    translator.passToTakers(layouts.getCalls());
  editor.updateSignatures();
  // A `get` of a string has become a load of its number.
  module.walk([](GetOp get) {
    if (!isCollection(get->getResult(0).getType()))
      turnIntoRead(get);
  });
}

} // namespace memopt::coll
