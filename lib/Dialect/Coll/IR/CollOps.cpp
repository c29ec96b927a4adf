//===- CollOps.cpp - The ops of the coll dialect --------------------------===//

#include "PathSyntax.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace memopt::coll {

namespace detail {
void allocateResults(Operation *op,
                     SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpResult result : op->getResults())
    if (hasStorage(result.getType()))
      effects.emplace_back(MemoryEffects::Allocate::get(), result);
}

LogicalResult verifyCallee(Operation *op, FlatSymbolRefAttr name,
                           FunctionType wanted,
                           SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(op, name);
  if (!callee)
    return op->emitOpError() << name << " is not a 'func.func'";
  if (callee.getFunctionType() != wanted)
    return op->emitOpError()
           << "needs " << name << " to have the type " << wanted
           << ", but it has " << callee.getFunctionType();
  return success();
}
} // namespace detail

Value createLoad(OpBuilder &builder, Location loc, Value base, PathRef path) {
  auto steps = llvm::map_to_vector(path, [](Step step) { return step.kind; });
  if (isCollection(getPartType(base.getType(), steps)))
    return GetOp::create(builder, loc, base, path);
  return ReadOp::create(builder, loc, base, path);
}

//===----------------------------------------------------------------------===//
// NewOp
//===----------------------------------------------------------------------===//

LogicalResult NewOp::verify() {
  Type type = getType();
  for (size_t number = 1; number <= getSizes().size(); ++number) {
    if (!isa<SeqType>(type))
      return emitOpError("size ")
             << number << " needs a seq, but applies to " << type;
    type = getElementType(type);
  }
  return success();
}

/// A zero is made again wherever it is needed, so CSE may merge two.
void NewOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!getSizes().empty())
    detail::allocateResults(*this, effects);
}

//===----------------------------------------------------------------------===//
// ConstantOp
//===----------------------------------------------------------------------===//

ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  // The parser of attributes would take the seq's type for a string's own.
  std::string text;
  Attribute value;
  if (succeeded(parser.parseOptionalString(&text)))
    value = parser.getBuilder().getStringAttr(text);
  else if (parser.parseAttribute(value))
    return failure();
  state.addAttribute(getValueAttrName(state.name), value);
  return failure(parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()));
}

void ConstantOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getValue();
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << " : " << Type(getType());
}

LogicalResult ConstantOp::verify() {
  if (auto text = dyn_cast<StringAttr>(getValue())) {
    if (isString(getType()) && isa<NoneType>(text.getType()))
      return success();
    return emitOpError("is a string, so it must be a seq of 'i8', not ")
           << getType();
  }
  Type element = getType().getElementType();
  auto numbers = dyn_cast<DenseIntOrFPElementsAttr>(getValue());
  if (!numbers || !isa<RankedTensorType>(numbers.getType()) ||
      numbers.getType().getRank() != 1 || numbers.getElementType() != element)
    return emitOpError("needs a dense tensor of ")
           << element << " with one dimension";
  return success();
}

int64_t ConstantOp::getSize() {
  if (auto text = dyn_cast<StringAttr>(getValue()))
    return text.size();
  return cast<ElementsAttr>(getValue()).getNumElements();
}

//===----------------------------------------------------------------------===//
// EqualOp and CompareOp
//===----------------------------------------------------------------------===//

LogicalResult EqualOp::verify() {
  Type type = getLhs().getType();
  if (!isElementType(type) || !hasEquality(type))
    return emitOpError("cannot compare values of type ") << type;
  return success();
}

LogicalResult CompareOp::verify() {
  if (!hasOrder(getLhs().getType()))
    return emitOpError("needs a type with an order, but found ")
           << getLhs().getType();
  return success();
}

//===----------------------------------------------------------------------===//
// RefNewOp
//===----------------------------------------------------------------------===//

LogicalResult RefNewOp::verify() {
  if (getLocal() && (!isa<FunctionOpInterface>((*this)->getParentOp()) ||
                     !(*this)->getBlock()->isEntryBlock()))
    return emitOpError("is local, so it must be in a function's first block");
  return success();
}

//===----------------------------------------------------------------------===//
// InvokeOp and ResumeOp
//===----------------------------------------------------------------------===//

static ParseResult parseCalleeType(OpAsmParser &parser, TypeAttr &attribute,
                                   SmallVectorImpl<Type> &argumentTypes) {
  FunctionType type;
  if (parser.parseType(type))
    return failure();
  attribute = TypeAttr::get(type);
  llvm::append_range(argumentTypes, type.getInputs());
  return success();
}

static void printCalleeType(OpAsmPrinter &printer, Operation *,
                            TypeAttr attribute, TypeRange) {
  printer << attribute.getValue();
}

static ResumeOp getFirstResume(Region &body) {
  for (Block &block : body)
    if (auto resume = dyn_cast_if_present<ResumeOp>(
            block.empty() ? nullptr : &block.back()))
      return resume;
  return nullptr;
}

SmallVector<Type> getUnwindTypes(Operation *function) {
  ResumeOp resume = getFirstResume(function->getRegion(0));
  return resume ? llvm::to_vector(resume.getValues().getTypes())
                : SmallVector<Type>();
}

bool canPassThroughInvoke(Type type) {
  return isElementType(type) || isa<FunctionType>(type) ||
         LLVM::isCompatibleType(type);
}

static LogicalResult verifyCrossesCall(Operation *op, TypeRange types) {
  for (Type type : types)
    if (!canPassThroughInvoke(type))
      return op->emitOpError("cannot pass a value of type ") << type;
  return success();
}

SuccessorOperands InvokeOp::getSuccessorOperands(unsigned index) {
  if (index == 0)
    return {getCalleeType().getNumResults(), getNormalOperandsMutable()};
  return {unsigned(getUnwindTypes().size()), getUnwindOperandsMutable()};
}

LogicalResult InvokeOp::verify() {
  FunctionType type = getCalleeType();
  if (getArgs().getTypes() != type.getInputs())
    return emitOpError("passes (") << getArgs().getTypes() << ") to " << type;
  if (failed(verifyCrossesCall(*this, type.getInputs())) ||
      failed(verifyCrossesCall(*this, type.getResults())))
    return failure();
  auto checkProduced = [&](Block *block, StringRef edge,
                           TypeRange types) -> LogicalResult {
    TypeRange found(ValueRange(block->getArguments().take_front(types.size())));
    if (llvm::equal(found, types))
      return success();
    return emitOpError("gives (") << types << ") to its '" << edge
                                  << "' block, which takes (" << found << ")";
  };
  if (failed(checkProduced(getNormalDest(), "to", type.getResults())) ||
      failed(checkProduced(
          getUnwindDest(), "unwind",
          llvm::to_vector(getUnwindTypes().getAsValueRange<TypeAttr>()))))
    return failure();
  if (getUnwindDest()->empty() ||
      !isa<LLVM::LandingpadOp>(getUnwindDest()->front()))
    return emitOpError("needs an 'llvm.landingpad' first in its unwind block");
  return success();
}

LogicalResult InvokeOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *callee = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  if (!isa_and_present<func::FuncOp, LLVM::LLVMFuncOp>(callee))
    return emitOpError() << getCalleeAttr() << " is not a function";
  auto function = cast<FunctionOpInterface>(callee);
  if (auto native = dyn_cast<LLVM::LLVMFuncOp>(callee);
      native && native.isVarArg())
    return emitOpError("cannot call a variadic function; use 'llvm.invoke'");
  if (function.getArgumentTypes() != getCalleeType().getInputs() ||
      function.getResultTypes() != getCalleeType().getResults())
    return emitOpError("expects ") << getCalleeType() << ", but the callee is "
                                   << function.getFunctionType();
  SmallVector<Type> given = coll::getUnwindTypes(callee);
  // A pass may have removed the callee's last resume. The values are then zero.
  if (!given.empty() &&
      !llvm::equal(getUnwindTypes().getAsValueRange<TypeAttr>(), given))
    return emitOpError("expects ")
           << getUnwindTypes() << " when unwinding, but the callee gives ["
           << given << "]";
  return success();
}

LogicalResult ResumeOp::verify() {
  Operation *function = (*this)->getParentOp();
  if (!isa<func::FuncOp>(function) &&
      !(isa<LLVM::LLVMFuncOp>(function) && getValues().empty()))
    return emitOpError("must end a block of a 'func.func'");
  if (!LLVM::isCompatibleType(getException().getType()))
    return emitOpError("needs the result of a landing pad, but found ")
           << getException().getType();
  ResumeOp first = getFirstResume(function->getRegion(0));
  if (first.getValues().getTypes() == getValues().getTypes())
    return verifyCrossesCall(*this, getValues().getTypes());
  InFlightDiagnostic diag = emitOpError("carries (")
                            << getValues().getTypes() << ")";
  diag.attachNote(first.getLoc())
      << "but this one carries (" << first.getValues().getTypes() << ")";
  return diag;
}

} // namespace memopt::coll

#define GET_OP_CLASSES
#include "memopt/Dialect/Coll/IR/CollOps.cpp.inc"
