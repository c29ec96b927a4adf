//===- CollEntries.cpp - Entry points for functions on collections --------===//
//
// Builds an entry point for each function that takes or returns collections. It
// decodes the arguments from bytes, calls the function, and encodes its
// results, as Signature.h lays them out. The entry points are written in `coll`
// and lowered with the rest of the module, so they suit every implementation,
// and lend what the function only reads.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/ExecutionEngine/Host.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;

namespace memopt::jit {

using coll::Step;

/// The types that `ValueType::parts` describes.
static SmallVector<Type> getParts(Type type) {
  if (auto tuple = dyn_cast<coll::TupleType>(type))
    return to_vector(tuple.getFieldTypes());
  SmallVector<Type> parts;
  if (auto assoc = dyn_cast<coll::AssocType>(type))
    parts.push_back(assoc.getKeyType());
  if (Type element = coll::getElementType(type);
      element && !isa<NoneType>(element))
    parts.push_back(element);
  return parts;
}

/// Takes from `signs` one for each integer type in `type`.
static std::optional<ValueType> describe(Type type, ArrayRef<bool> &signs) {
  if (type.isInteger(1))
    return ValueType::getInteger(1, ValueType::Unsigned);
  if (type.isSignlessIntOrIndex() && !type.isInteger(0)) {
    ValueType::Sign sign = ValueType::Signless;
    if (!signs.empty())
      sign = signs.consume_front() ? ValueType::Signed : ValueType::Unsigned;
    return ValueType::getInteger(
        type.isIndex() ? 64 : type.getIntOrFloatBitWidth(), sign);
  }
  if (auto real = dyn_cast<FloatType>(type); real && coll::isElementType(type))
    return ValueType::getFloat(real.getFloatSemantics());
  if (type == LLVM::LLVMPointerType::get(type.getContext()))
    return ValueType::getPointer();

  if (coll::mayBeDeep(type))
    return std::nullopt;
  SmallVector<Type> parts = getParts(type);
  ValueType result = {ValueType::Tuple};
  if (auto array = dyn_cast<coll::ArrayType>(type))
    result = {.kind = ValueType::Array, .length = uint64_t(array.getSize())};
  else if (isa<coll::SeqType>(type))
    result.kind = ValueType::Seq;
  else if (isa<coll::AssocType>(type))
    result.kind = parts.size() == 1 ? ValueType::Set : ValueType::Map;
  else if (!isa<coll::TupleType>(type))
    return std::nullopt;
  for (Type part : parts) {
    std::optional<ValueType> described = describe(part, signs);
    if (!described)
      return std::nullopt;
    result.parts.push_back(std::move(*described));
  }
  return result;
}

static Signature describe(func::FuncOp function) {
  Signature signature = {function.getName().str()};
  ArrayRef<bool> signs;
  if (auto given = function->getAttrOfType<DenseBoolArrayAttr>(kSignedAttrName))
    signs = given;
  auto describeAll = [&](TypeRange types, std::vector<ValueType> &described) {
    for (Type type : types) {
      if (std::optional<ValueType> one = describe(type, signs))
        described.push_back(std::move(*one));
      else
        signature.obstacle = "its signature has the type " + debugString(type);
    }
  };
  describeAll(function.getArgumentTypes(), signature.arguments);
  describeAll(function.getResultTypes(), signature.results);
  return signature;
}

static LLVM::LLVMFuncOp declare(SymbolTable &symbols, StringRef name,
                                Type result, ArrayRef<Type> arguments) {
  if (auto existing = symbols.lookup<LLVM::LLVMFuncOp>(name))
    return existing;
  OpBuilder builder(result.getContext());
  auto function =
      LLVM::LLVMFuncOp::create(builder, builder.getUnknownLoc(), name,
                               LLVM::LLVMFunctionType::get(result, arguments));
  function.setNoUnwind(true);
  symbols.insert(function);
  return function;
}

namespace {
class EntryBuilder {
public:
  EntryBuilder(func::FuncOp function, SymbolTable &symbols)
      : function(function), symbols(symbols),
        builder(function.getLoc(), function.getContext()),
        pointerType(builder.getType<LLVM::LLVMPointerType>()) {}

  void build(const Signature &signature);

private:
  Value word(int64_t value) {
    return arith::ConstantIntOp::create(builder, value, 64);
  }
  /// Returns `place`, and moves that past a value of `type`.
  Value advance(Value &place, const ValueType &type) {
    Value next =
        LLVM::GEPOp::create(builder, pointerType, builder.getI8Type(), place,
                            LLVM::GEPArg(int32_t(*type.getFixedSize())));
    return std::exchange(place, next);
  }
  Value addOutput(Value size) {
    auto callee =
        declare(symbols, kOutputSymbol, pointerType, builder.getI64Type());
    return LLVM::CallOp::create(builder, callee, size).getResult();
  }

  Value readScalar(Type type, const ValueType &described, Value &place);
  Value read(Type type, const ValueType &described, Value &place);
  void writeScalar(Value value, const ValueType &described, Value &place);
  /// `place` is null unless there is room for the value there already.
  void write(Value value, const ValueType &described, Value &place);
  void write(Value value, const ValueType &described) {
    Value nowhere;
    write(value, described, nowhere);
  }

  func::FuncOp function;
  SymbolTable &symbols;
  ImplicitLocOpBuilder builder;
  Type pointerType;
  const ValueType countType = ValueType::getInteger(64, ValueType::Unsigned);
};
} // namespace

Value EntryBuilder::readScalar(Type type, const ValueType &described,
                               Value &place) {
  Type stored = type.isIntOrIndex()
                    ? builder.getIntegerType(8 * *described.getFixedSize())
                    : type;
  Value value = LLVM::LoadOp::create(builder, stored, advance(place, described),
                                     /*alignment=*/1);
  if (type.isIndex())
    return arith::IndexCastOp::create(builder, type, value);
  return stored == type ? value : arith::TruncIOp::create(builder, type, value);
}

Value EntryBuilder::read(Type type, const ValueType &described, Value &place) {
  if (described.isScalar())
    return readScalar(type, described, place);
  Value whole = coll::NewOp::create(builder, type, ValueRange());
  SmallVector<Type> partTypes = getParts(type);
  auto readParts = [&] {
    SmallVector<Value> parts;
    for (auto [partType, part] : llvm::zip_equal(partTypes, described.parts))
      parts.push_back(read(partType, part, place));
    return parts;
  };
  if (described.kind == ValueType::Tuple) {
    for (auto [field, part] : llvm::enumerate(readParts()))
      whole =
          coll::WriteOp::create(builder, whole, Step{int64_t(field)}, {part});
    return whole;
  }

  Value count;
  if (described.kind == ValueType::Array) {
    count = arith::ConstantIndexOp::create(builder, described.length);
  } else {
    count = readScalar(builder.getIndexType(), countType, place);
    whole = coll::ReserveOp::create(builder, whole, coll::PathRef(), {count});
  }
  Value zero = arith::ConstantIndexOp::create(builder, 0);
  Value one = arith::ConstantIndexOp::create(builder, 1);
  auto loop =
      scf::ForOp::create(builder, zero, count, one, ValueRange{whole, place});
  builder.setInsertionPointToEnd(loop.getBody());
  whole = loop.getRegionIterArg(0);
  place = loop.getRegionIterArg(1);
  SmallVector<Value> parts = readParts();
  if (described.kind == ValueType::Array)
    whole = coll::WriteOp::create(
        builder, whole, Step{Step::kIndex, loop.getInductionVar()}, parts);
  else if (described.kind == ValueType::Seq)
    whole = coll::InsertOp::create(builder, whole, Step{Step::kEnd}, parts);
  else
    whole = coll::InsertOp::create(builder, whole, Step{Step::kIndex, parts[0]},
                                   ArrayRef(parts).drop_front());
  scf::YieldOp::create(builder, ValueRange{whole, place});
  builder.setInsertionPointAfter(loop);
  place = loop.getResult(1);
  return loop.getResult(0);
}

void EntryBuilder::writeScalar(Value value, const ValueType &described,
                               Value &place) {
  Type stored = builder.getIntegerType(8 * *described.getFixedSize());
  if (value.getType().isIndex())
    value = arith::IndexCastOp::create(builder, stored, value);
  else if (value.getType().isInteger() && value.getType() != stored)
    value = arith::ExtUIOp::create(builder, stored, value);
  LLVM::StoreOp::create(builder, value, advance(place, described),
                        /*alignment=*/1);
}

void EntryBuilder::write(Value value, const ValueType &described,
                         Value &place) {
  if (std::optional<uint64_t> size = described.getFixedSize(); size && !place) {
    Value room = addOutput(word(*size));
    return write(value, described, room);
  }
  if (described.isScalar())
    return writeScalar(value, described, place);
  if (described.kind == ValueType::Tuple) {
    for (auto [field, part] : llvm::enumerate(described.parts))
      write(coll::createLoad(builder, builder.getLoc(), value,
                             Step{int64_t(field)}),
            part, place);
    return;
  }

  Value room = place;
  if (described.kind != ValueType::Array) {
    Value count = arith::IndexCastOp::create(
        builder, builder.getI64Type(),
        coll::SizeOp::create(builder, value, coll::PathRef()));
    write(count, countType);
    if (std::optional<uint64_t> size = described.getSizeOfParts())
      room = addOutput(arith::MulIOp::create(builder, count, word(*size)));
  }
  SmallVector<Value> carried(room ? 1 : 0, room);
  auto fold = coll::FoldOp::create(
      builder, TypeRange(ValueRange(carried)), value, ValueRange(),
      builder.getDenseI64ArrayAttr({}), carried, UnitAttr());
  Block *body = builder.createBlock(&fold.getRegion());
  if (!isa<coll::AssocType>(value.getType()))
    body->addArgument(builder.getIndexType(), builder.getLoc());
  SmallVector<Value> parts;
  for (Type type : getParts(value.getType()))
    parts.push_back(body->addArgument(type, builder.getLoc()));
  if (room)
    room = body->addArgument(pointerType, builder.getLoc());
  for (auto [part, type] : llvm::zip_equal(parts, described.parts))
    write(part, type, room);
  carried.assign(carried.size(), room);
  coll::YieldOp::create(builder, carried, Value());
  builder.setInsertionPointAfter(fold);
  if (place)
    place = fold.getResult(0);
}

void EntryBuilder::build(const Signature &signature) {
  auto entry =
      func::FuncOp::create(builder, (kEntryPrefix + signature.symbol).str(),
                           builder.getFunctionType(pointerType, {}));
  symbols.insert(entry);
  builder.setInsertionPointToEnd(entry.addEntryBlock());
  Value place = entry.getArgument(0);
  SmallVector<Value> arguments;
  for (auto [type, described] :
       llvm::zip_equal(function.getArgumentTypes(), signature.arguments))
    arguments.push_back(read(type, described, place));
  auto call = func::CallOp::create(builder, function, arguments);
  for (auto [result, described] :
       llvm::zip_equal(call.getResults(), signature.results))
    write(result, described);
  func::ReturnOp::create(builder);
}

/// Makes a failed `cf.assert` a fault. Upstream would print it and abort.
static void lowerAssertions(ModuleOp module, SymbolTable &symbols) {
  SmallVector<cf::AssertOp> assertions;
  module.walk([&](cf::AssertOp op) { assertions.push_back(op); });
  llvm::StringMap<LLVM::GlobalOp> strings;
  for (cf::AssertOp op : assertions) {
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    auto addressOf = [&](const Twine &text) -> Value {
      std::string bytes = text.str() + '\0';
      LLVM::GlobalOp &global = strings[bytes];
      if (!global) {
        OpBuilder detached(module.getContext());
        global = LLVM::GlobalOp::create(
            detached, detached.getUnknownLoc(),
            LLVM::LLVMArrayType::get(detached.getI8Type(), bytes.size()),
            /*isConstant=*/true, LLVM::Linkage::Private,
            "memopt.jit.text." + std::to_string(strings.size()),
            detached.getStringAttr(bytes));
        symbols.insert(global);
      }
      return LLVM::AddressOfOp::create(builder, global);
    };
    Value fails = arith::XOrIOp::create(
        builder, op.getArg(), arith::ConstantIntOp::create(builder, 1, 1));
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, fails, /*withElseRegion=*/false)
            .thenBlock());
    auto file = op.getLoc()->findInstanceOf<FileLineColLoc>();
    Value location =
        file ? addressOf(file.getFilename().getValue() + ":" +
                         Twine(file.getLine()) + ":" + Twine(file.getColumn()))
             : addressOf("");
    auto callee =
        declare(symbols, kFaultSymbol, builder.getType<LLVM::LLVMVoidType>(),
                {location.getType(), location.getType()});
    LLVM::CallOp::create(builder, callee,
                         ValueRange{location, addressOf(op.getMsg())});
    op.erase();
  }
}

/// Whether an object of `coll.ref.new` may be reachable after the call that
/// made it. An entry point returns no ref, but code in the LLVM dialect can put
/// one anywhere.
static bool mayKeepObjects(ModuleOp module) {
  bool makes = false, passes = false;
  module.walk([&](Operation *op) {
    if (auto object = dyn_cast<coll::RefNewOp>(op))
      makes |= !object.getLocal();
    auto function = dyn_cast<FunctionOpInterface>(op);
    passes |= isa<UnrealizedConversionCastOp>(op) ||
              isa_and_present<LLVM::LLVMDialect>(op->getDialect()) ||
              (function && function.isExternal());
  });
  return makes && passes;
}

template <typename Predicate>
static bool hasOpOfDialect(ModuleOp module, Predicate isWanted) {
  return module
      .walk([&](Operation *op) {
        return WalkResult(
            failure(isWanted(op->getName().getDialectNamespace())));
      })
      .wasInterrupted();
}

LogicalResult lowerWithEntries(ModuleOp module, Host &host,
                               std::vector<Signature> &signatures) {
  MLIRContext *context = module.getContext();
  if (hasOpOfDialect(module, [](StringRef name) { return name == "mem"; }) &&
      failed(convertMemToLLVM(module)))
    return failure();
  if (!hasOpOfDialect(module, [](StringRef name) {
        return name != "llvm" && name != "builtin";
      }))
    return success();

  bool keepsStorage = mayKeepObjects(module);
  if (keepsStorage)
    host.keepStorage();
  context->loadDialect<coll::CollDialect, LLVM::LLVMDialect, scf::SCFDialect>();
  SymbolTable symbols(module);
  for (auto function : to_vector(module.getOps<func::FuncOp>())) {
    if (function.isExternal())
      continue;
    Signature &signature = signatures.emplace_back(describe(function));
    if (!function.isPublic())
      signature.obstacle = "it is private";
    if (signature.obstacle.empty())
      EntryBuilder(function, symbols).build(signature);
    function.setPrivate();
  }
  lowerAssertions(module, symbols);

  // A parallel loop is left as an `scf.parallel`, which a second lowering makes
  // serial.
  bool isParallel =
      module.walk([](coll::ApplyOp) { return WalkResult::interrupt(); })
          .wasInterrupted();
  PassManager passes(context);
  coll::buildLowerPipeline(passes, {.remarks = false,
                                    .cleanups = keepsStorage,
                                    .allocator = kAllocatorPrefix.str(),
                                    .faultHandler = kFaultSymbol.str()});
  if (isParallel)
    coll::buildLowerPipeline(passes, {.cleanups = false});
  return passes.run(module);
}

} // namespace memopt::jit
