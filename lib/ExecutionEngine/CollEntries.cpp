//===- CollEntries.cpp - Entry points for functions on collections --------===//
//
// Builds an entry point for each function that takes or returns collections or
// memrefs. It decodes the arguments from bytes, calls the function, and encodes
// its results, as Signature.h lays them out. The entry points are written in
// `coll` and lowered with the rest of the module, so they suit every
// implementation, and lend what the function only reads.
//
//===----------------------------------------------------------------------===//

#include "Entries.h"
#include "memopt/Conversion/FromMem/FromMem.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "memopt/Dialect/Mem/IR/Mem.h"
#include "memopt/ExecutionEngine/Host.h"
#include "memopt/Pipelines/CollPipelines.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Support/DebugStringHelper.h"
#include "mlir/Transforms/RegionUtils.h"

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

namespace {
/// Describes the types of one signature, from left to right.
class Describer {
public:
  Describer(func::FuncOp function, Signature &signature)
      : signature(signature) {
    if (auto given =
            function->getAttrOfType<DenseBoolArrayAttr>(kSignedAttrName))
      signs = given;
    if (auto given = function->getAttrOfType<ArrayAttr>(kStringsAttrName))
      strings = given.getValue();
  }

  std::optional<ValueType> describe(Type type);

private:
  std::optional<ValueType> describeNamedTuple(Type type);
  std::optional<ValueType> describeParts(Type type, ValueType whole);
  ValueType::Text takeText(const ValueType &element);

  Signature &signature;
  /// What is left of the two attributes.
  ArrayRef<bool> signs;
  ArrayRef<Attribute> strings;
  /// The named tuples that are being described, with their numbers.
  DenseMap<Type, uint64_t> enclosing;
};
} // namespace

std::optional<ValueType> Describer::describe(Type type) {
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
  if (auto memref = dyn_cast<BaseMemRefType>(type)) {
    std::optional<ValueType> described = describeMemRef(memref);
    if (described && described->parts.front().kind == ValueType::Integer &&
        memref.getElementType().isSignlessIntOrIndex())
      described->parts.front() = *describe(memref.getElementType());
    return described;
  }

  if (coll::isNamedTuple(type))
    return describeNamedTuple(type);
  if (isa<coll::TupleType>(type))
    return describeParts(type, {ValueType::Tuple});
  if (auto array = dyn_cast<coll::ArrayType>(type))
    return describeParts(
        type, {.kind = ValueType::Array, .length = uint64_t(array.getSize())});
  if (isa<coll::AssocType>(type))
    return describeParts(
        type, {getParts(type).size() == 1 ? ValueType::Set : ValueType::Map});
  if (!isa<coll::SeqType>(type))
    return std::nullopt;
  std::optional<ValueType> seq = describeParts(type, {ValueType::Seq});
  if (coll::isString(type))
    seq->text = takeText(seq->parts.front());
  return seq;
}

std::optional<ValueType> Describer::describeNamedTuple(Type type) {
  auto [entry, isNew] =
      enclosing.try_emplace(type, signature.namedTuples.size());
  ValueType named = {.kind = ValueType::NamedTuple, .length = entry->second};
  if (!isNew)
    return named;
  signature.namedTuples.emplace_back();
  std::optional<ValueType> fields = describeParts(type, {ValueType::Tuple});
  enclosing.erase(type);
  if (!fields)
    return std::nullopt;
  signature.namedTuples[named.length] = std::move(*fields);
  return named;
}

std::optional<ValueType> Describer::describeParts(Type type, ValueType whole) {
  for (Type part : getParts(type)) {
    std::optional<ValueType> described = describe(part);
    if (!described)
      return std::nullopt;
    whole.parts.push_back(std::move(*described));
  }
  return whole;
}

ValueType::Text Describer::takeText(const ValueType &element) {
  auto name = strings.empty() ? StringAttr()
                              : dyn_cast<StringAttr>(strings.consume_front());
  if (!name)
    return element.sign == ValueType::Signless ? ValueType::Bytes
                                               : ValueType::Numbers;
  return name == "str"     ? ValueType::UTF8
         : name == "bytes" ? ValueType::Bytes
                           : ValueType::Numbers;
}

static Signature describe(func::FuncOp function, SymbolTable &symbols) {
  Signature signature = {function.getName().str()};
  Describer describer(function, signature);
  auto describeAll = [&](TypeRange types, std::vector<ValueType> &described) {
    for (Type type : types) {
      if (std::optional<ValueType> one = describer.describe(type))
        described.push_back(std::move(*one));
      else
        signature.obstacle = "its signature has the type " + debugString(type);
    }
  };
  describeAll(function.getArgumentTypes(), signature.arguments);
  describeAll(function.getResultTypes(), signature.results);
  if (!function.isPublic())
    signature.obstacle = "it is private";
  if (!signature.obstacle.empty())
    return signature;
  for (auto [argument, described] :
       llvm::zip_equal(function.getArguments(), signature.arguments))
    if (described.kind == ValueType::MemRef)
      described.isConst = !mayWriteThrough(argument, symbols);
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
  EntryBuilder(func::FuncOp function, const Signature &signature,
               SymbolTable &symbols)
      : function(function), signature(signature), symbols(symbols),
        builder(function.getLoc(), function.getContext()),
        pointerType(builder.getType<LLVM::LLVMPointerType>()) {}

  void build();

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

  /// Adds a private function, and goes on in its body.
  func::FuncOp startHelper(TypeRange arguments, TypeRange results);
  /// The functions that decode and encode a tuple which may hold itself.
  func::FuncOp getReader(Type type, uint64_t number);
  func::FuncOp getWriter(Type type, uint64_t number);

  Value castTo(Type type, Value value) {
    return UnrealizedConversionCastOp::create(builder, type, value)
        .getResult(0);
  }
  Value readMemRef(Type type, Value &place);
  void writeMemRef(Value memref);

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
  const Signature &signature;
  SymbolTable &symbols;
  DenseMap<uint64_t, func::FuncOp> readers, writers;
  ImplicitLocOpBuilder builder;
  Type pointerType;
  const ValueType countType = ValueType::getInteger(64, ValueType::Unsigned);
};
} // namespace

func::FuncOp EntryBuilder::startHelper(TypeRange arguments, TypeRange results) {
  builder.clearInsertionPoint();
  auto helper =
      func::FuncOp::create(builder, "memopt.jit.convert",
                           builder.getFunctionType(arguments, results));
  helper.setPrivate();
  symbols.insert(helper);
  builder.setInsertionPointToEnd(helper.addEntryBlock());
  return helper;
}

func::FuncOp EntryBuilder::getReader(Type type, uint64_t number) {
  if (func::FuncOp known = readers.lookup(number))
    return known;
  OpBuilder::InsertionGuard guard(builder);
  func::FuncOp reader = startHelper(pointerType, {type, pointerType});
  readers[number] = reader;
  Value place = reader.getArgument(0);
  Value tuple = read(type, signature.namedTuples[number], place);
  func::ReturnOp::create(builder, ValueRange{tuple, place});
  return reader;
}

func::FuncOp EntryBuilder::getWriter(Type type, uint64_t number) {
  if (func::FuncOp known = writers.lookup(number))
    return known;
  OpBuilder::InsertionGuard guard(builder);
  func::FuncOp writer = startHelper(type, {});
  writers[number] = writer;
  write(writer.getArgument(0), signature.namedTuples[number]);
  func::ReturnOp::create(builder);
  return writer;
}

// The casts between a memref and its descriptor cancel in the lowering.

Value EntryBuilder::readMemRef(Type type, Value &place) {
  Type descriptorType = LLVMTypeConverter(type.getContext()).convertType(type);
  Value address = advance(place, countType);
  Value pointer = advance(place, ValueType::getPointer());
  if (isa<MemRefType>(type))
    address = LLVM::LoadOp::create(builder, pointerType, pointer, 1);
  // The rank and the pointer together are an unranked descriptor.
  return castTo(type,
                LLVM::LoadOp::create(builder, descriptorType, address, 1));
}

void EntryBuilder::writeMemRef(Value memref) {
  Value descriptor = castTo(
      LLVMTypeConverter(memref.getContext()).convertType(memref.getType()),
      memref);
  auto ranked = dyn_cast<MemRefType>(memref.getType());
  Value rank = ranked ? word(ranked.getRank())
                      : LLVM::ExtractValueOp::create(builder, descriptor,
                                                     ArrayRef<int64_t>{0});
  write(rank, countType);
  // Two pointers and an offset, and then a size and a stride for each axis.
  Value size = arith::AddIOp::create(
      builder, word(3 * 8), arith::MulIOp::create(builder, rank, word(2 * 8)));
  if (ranked)
    LLVM::StoreOp::create(builder, descriptor, addOutput(size), 1);
  else
    LLVM::MemcpyOp::create(
        builder, addOutput(size),
        LLVM::ExtractValueOp::create(builder, descriptor, ArrayRef<int64_t>{1}),
        size, /*isVolatile=*/false);
}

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
  if (described.kind == ValueType::MemRef)
    return readMemRef(type, place);
  if (described.kind == ValueType::NamedTuple) {
    auto call =
        func::CallOp::create(builder, getReader(type, described.length), place);
    place = call.getResult(1);
    return call.getResult(0);
  }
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
  if (described.kind == ValueType::MemRef)
    return writeMemRef(value);
  if (described.kind == ValueType::NamedTuple) {
    func::CallOp::create(builder, getWriter(value.getType(), described.length),
                         value);
    return;
  }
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

void EntryBuilder::build() {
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
static void lowerAssertions(ModuleOp module) {
  SymbolTable symbols(module);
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

  // Dialect conversion does not visit them.
  IRRewriter rewriter(context);
  (void)eraseUnreachableBlocks(rewriter, module->getRegions());

  bool keepsStorage = mayKeepObjects(module);
  if (keepsStorage)
    host.keepStorage();
  if (mayKeepBuffers(module))
    host.keepBuffers();
  context->loadDialect<coll::CollDialect, LLVM::LLVMDialect, scf::SCFDialect>();
  SymbolTable symbols(module);
  for (auto function : to_vector(module.getOps<func::FuncOp>())) {
    if (function.isExternal())
      continue;
    Signature &signature = signatures.emplace_back(describe(function, symbols));
    if (signature.obstacle.empty())
      EntryBuilder(function, signature, symbols).build();
  }
  if (failed(lowerToLoops(module)))
    return failure();
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.getName().starts_with(kEntryPrefix))
      function.setPrivate();
  lowerAssertions(module);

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
  // The host allocates the buffers, and so knows which of them are left.
  for (Pass &pass : passes.getPasses())
    if (pass.getArgument() == "finalize-memref-to-llvm" &&
        failed(
            pass.initializeOptions("use-generic-functions",
                                   [&](const Twine &message) -> LogicalResult {
                                     return emitError(module.getLoc(), message);
                                   })))
      return failure();
  return success(succeeded(passes.run(module)) &&
                 succeeded(lowerTheRest(module)));
}

} // namespace memopt::jit
