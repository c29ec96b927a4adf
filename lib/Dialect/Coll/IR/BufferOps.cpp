//===- BufferOps.cpp - The ops that show the memory of a value ------------===//

#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"

using namespace mlir;

namespace memopt::coll {

static bool isPlainPointer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() == 0;
}

static LogicalResult verifyBufferType(Operation *op, Type buffer) {
  Type type = op->getOperand(0).getType(), element = getElementType(type);
  if (element && (!isFlat(element) || isa<TupleType>(element)))
    return op->emitOpError("needs a seq of scalars, but found ") << type;
  if (isPlainPointer(buffer))
    return success();
  Type memref;
  if (element && element.isIntOrIndexOrFloat())
    memref = MemRefType::get({ShapedType::kDynamic}, element);
  if (buffer == memref)
    return success();
  InFlightDiagnostic diag = op->emitOpError("can show ") << type << " as ";
  if (memref)
    diag << memref << " or ";
  return diag << "'!llvm.ptr', but not as " << buffer;
}

static ParseResult parseBufferOp(OpAsmParser &parser, OperationState &state,
                                 bool yieldsValue) {
  OpAsmParser::UnresolvedOperand value;
  OpAsmParser::Argument buffer;
  Type type;
  if (parser.parseOperand(value) || parser.parseKeyword("as") ||
      parser.parseArgument(buffer) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type) || parser.parseArrow() ||
      parser.parseType(buffer.type) ||
      parser.resolveOperand(value, type, state.operands))
    return failure();
  if (yieldsValue)
    state.addTypes(type);
  SmallVector<Type> others;
  if (parser.parseOptionalArrowTypeList(others))
    return failure();
  state.addTypes(others);
  return parser.parseRegion(*state.addRegion(), buffer);
}

static void printBufferOp(OpAsmPrinter &printer, Operation *op,
                          TypeRange yielded) {
  Value buffer = op->getRegion(0).getArgument(0);
  printer << ' ' << op->getOperand(0) << " as " << buffer;
  printer.printOptionalAttrDict(op->getAttrs());
  printer << " : " << op->getOperand(0).getType() << " -> " << buffer.getType();
  if (!yielded.empty())
    printer << " -> (" << yielded << ')';
  printer << ' ';
  printer.printRegion(op->getRegion(0), /*printEntryBlockArgs=*/false);
}

static LogicalResult verifyBufferOp(Operation *op, TypeRange yielded) {
  Block &body = op->getRegion(0).front();
  if (body.getNumArguments() != 1)
    return op->emitOpError("needs a region that takes one buffer");
  auto end = body.empty() ? ResultOp() : dyn_cast<ResultOp>(body.back());
  if (!end || llvm::is_contained(end->getOperands(), Value()) ||
      end.getValues().getTypes() != yielded)
    return op->emitOpError("must end its region with a 'coll.result' of (")
           << yielded << ")";
  if (llvm::is_contained(end.getValues(), body.getArgument(0)))
    return op->emitOpError("yields its buffer, which is not valid after it");
  return verifyBufferType(op, body.getArgument(0).getType());
}

ParseResult ViewOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseBufferOp(parser, state, /*yieldsValue=*/false);
}

void ViewOp::print(OpAsmPrinter &printer) {
  printBufferOp(printer, *this, getResultTypes());
}

LogicalResult ViewOp::verify() {
  return verifyBufferOp(*this, getResultTypes());
}

ParseResult ModifyOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseBufferOp(parser, state, /*yieldsValue=*/true);
}

void ModifyOp::print(OpAsmPrinter &printer) {
  printBufferOp(printer, *this, getOthers().getTypes());
}

LogicalResult ModifyOp::verify() {
  if (getResult().getType() != getValue().getType())
    return emitOpError("must first return ") << getValue().getType();
  return verifyBufferOp(*this, getOthers().getTypes());
}

LogicalResult ExposeOp::verify() { return verifyBufferType(*this, getType()); }

LogicalResult OpaqueNewOp::verify() {
  if (!isPlainPointer(getAddress().getType()))
    return emitOpError("needs an '!llvm.ptr', but found ")
           << getAddress().getType();
  return success();
}

} // namespace memopt::coll
