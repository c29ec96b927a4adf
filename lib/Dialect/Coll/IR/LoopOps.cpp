//===- LoopOps.cpp - fold, update and yield -------------------------------===//

#include "Canonicalize.h"
#include "PathSyntax.h"
#include "memopt/Dialect/Coll/IR/Coll.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace memopt::coll {

using detail::Target;

/// Returns the types of the position or key, and of the element if it has one.
static SmallVector<Type> getEntryTypes(Type container) {
  SmallVector<Type> types = {getKeyType(container)};
  if (!isa<NoneType>(getElementType(container)))
    types.push_back(getElementType(container));
  return types;
}

static ParseResult parseLoop(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  if (succeeded(parser.parseOptionalKeyword("reverse")))
    state.addAttribute("reverse", builder.getUnitAttr());

  SMLoc loc = parser.getCurrentLocation();
  SmallVector<OpAsmParser::Argument> arguments, accumulators;
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  SmallVector<Type> types;
  detail::ParsedPath path;
  if (parser.parseArgumentList(arguments) || parser.parseKeyword("in") ||
      path.parse(parser))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("iter_args")) &&
      (parser.parseAssignmentList(accumulators, inits) ||
       parser.parseArrowTypeList(types)))
    return failure();
  FlatSymbolRefAttr combiner;
  if (succeeded(parser.parseOptionalKeyword("combine")) &&
      parser.parseAttribute(combiner, kCombinerAttrName, state.attributes))
    return failure();
  if (path.parseTypeAndResolve(parser, state, Target::Container) ||
      parser.resolveOperands(inits, types, loc, state.operands))
    return failure();

  SmallVector<Type> argumentTypes = getEntryTypes(path.targetType);
  if (arguments.size() != argumentTypes.size())
    return parser.emitError(loc, "expected ")
           << (argumentTypes.size() == 1 ? "one name, for the key"
                                         : "two names, for the position or key "
                                           "and the element")
           << ", to loop over " << path.targetType;
  argumentTypes.append(types);
  arguments.append(accumulators);
  for (auto [argument, type] : llvm::zip_equal(arguments, argumentTypes))
    argument.type = type;

  if (state.name.hasTrait<UpdatesBase>())
    state.addTypes(path.baseType);
  state.addTypes(types);
  state.addAttribute("operandSegmentSizes",
                     builder.getDenseI32ArrayAttr(
                         {1, path.getNumIndices(), int32_t(inits.size())}));
  return parser.parseRegion(*state.addRegion(), arguments);
}

template <typename Loop>
static void printLoop(OpAsmPrinter &printer, Loop loop) {
  printer << (loop.getReverse() ? " reverse " : " ");
  printer.printOperands(
      loop.getBody()->getArguments().drop_back(loop.getInits().size()));
  printer << " in";
  detail::printBaseAndPath(printer, loop);
  if (!loop.getInits().empty()) {
    printer << " iter_args(";
    llvm::interleaveComma(llvm::zip(loop.getAccumulators(), loop.getInits()),
                          printer, [&](auto pair) {
                            printer << std::get<0>(pair) << " = "
                                    << std::get<1>(pair);
                          });
    printer << ") -> (" << loop.getInits().getTypes() << ')';
  }
  if (Attribute combiner = loop->getDiscardableAttr(kCombinerAttrName))
    printer << " combine " << combiner;
  detail::printAttributesAndType(printer, loop);
  printer << ' ';
  printer.printRegion(loop.getRegion(), /*printEntryBlockArgs=*/false);
}

template <typename Loop>
static LogicalResult verifyLoop(Loop loop) {
  if (failed(detail::verifyPath(loop, Target::Container)))
    return failure();
  if (Attribute combiner = loop->getDiscardableAttr(kCombinerAttrName);
      combiner && (asUpdate(loop) || !isa<FlatSymbolRefAttr>(combiner)))
    return loop.emitOpError("has a combiner, which must be the name of a "
                            "function, and is only for a fold");
  Type container = loop.getTargetType();
  SmallVector<Type> arguments = getEntryTypes(container), yielded, results;
  if (asUpdate(loop)) {
    if (arguments.size() == 1)
      return loop.emitOpError("has no values to update in ") << container;
    yielded.push_back(arguments.back());
    results.push_back(loop.getBase().getType());
  }
  for (SmallVector<Type> *types : {&arguments, &yielded, &results})
    llvm::append_range(*types, loop.getInits().getTypes());

  auto check = [&](StringRef verb, TypeRange wanted,
                   TypeRange found) -> LogicalResult {
    if (llvm::equal(wanted, found))
      return success();
    return loop.emitOpError("must ")
           << verb << " (" << wanted << "), but found (" << found << ")";
  };
  Block *body = loop.getBody();
  auto yield = body->empty() ? YieldOp() : dyn_cast<YieldOp>(body->back());
  if (!yield)
    return loop.emitOpError("must end its region with 'coll.yield'");
  // MLIR reports a null operand itself, but only once it enters the region.
  if (llvm::is_contained(yield->getOperands(), Value()))
    return success();
  return success(
      succeeded(check("take", arguments, body->getArgumentTypes())) &&
      succeeded(yield.verifyInvariantsImpl()) &&
      succeeded(check("yield", yielded, yield.getValues().getTypes())) &&
      succeeded(check("return", results, loop->getResultTypes())));
}

template <typename Loop>
static void getLoopSuccessors(Loop loop,
                              SmallVectorImpl<RegionSuccessor> &successors) {
  successors.emplace_back(&loop.getRegion(), loop.getAccumulators());
  successors.emplace_back(loop.getOperation(), loop.getFinals());
}

/// Removes an accumulator that keeps its first value, or that nothing uses.
template <typename Loop>
static LogicalResult dropIdleAccumulator(Loop loop, PatternRewriter &rewriter) {
  auto yield = cast<YieldOp>(loop.getBody()->getTerminator());
  // A combiner fixes the accumulators.
  size_t count = loop->hasAttr(kCombinerAttrName) ? 0 : loop.getInits().size();
  for (size_t number = 0; number < count; ++number) {
    BlockArgument argument = loop.getAccumulators()[number];
    Value init = loop.getInits()[number];
    OpResult result = loop.getFinals()[number];
    size_t position = yield.getValues().size() - count + number;
    if (yield.getValues()[position] != argument &&
        !(argument.use_empty() && result.use_empty()))
      continue;
    rewriter.modifyOpInPlace(yield,
                             [&] { yield.getValuesMutable().erase(position); });
    rewriter.replaceAllUsesWith({argument, result}, {init, init});
    rewriter.modifyOpInPlace(loop, [&] {
      loop.getBody()->eraseArgument(argument.getArgNumber());
      loop.getInitsMutable().erase(number);
    });
    BitVector unused(loop->getNumResults());
    rewriter.eraseOpResults(loop, unused.set(result.getResultNumber()));
    return success();
  }
  return failure();
}

template <typename Loop>
static LogicalResult simplifyLoop(Loop loop, PatternRewriter &rewriter) {
  if (!isKnownEmpty(loop.getBase(), loop.getPath()))
    return dropIdleAccumulator(loop, rewriter);
  SmallVector<Value> results;
  if (asUpdate(loop))
    results.push_back(loop.getBase());
  llvm::append_range(results, loop.getInits());
  rewriter.replaceOp(loop, results);
  return success();
}

#define DEFINE_LOOP_METHODS(Loop)                                              \
  ParseResult Loop::parse(OpAsmParser &parser, OperationState &state) {        \
    return parseLoop(parser, state);                                           \
  }                                                                            \
  void Loop::print(OpAsmPrinter &printer) { printLoop(printer, *this); }       \
  LogicalResult Loop::verify() { return verifyLoop(*this); }                   \
  LogicalResult Loop::canonicalize(Loop op, PatternRewriter &rewriter) {       \
    return simplifyLoop(op, rewriter);                                         \
  }                                                                            \
  OperandRange Loop::getEntrySuccessorOperands(RegionSuccessor) {              \
    return getInits();                                                         \
  }                                                                            \
  void Loop::getSuccessorRegions(RegionBranchPoint,                            \
                                 SmallVectorImpl<RegionSuccessor> &regions) {  \
    getLoopSuccessors(*this, regions);                                         \
  }

DEFINE_LOOP_METHODS(FoldOp)
DEFINE_LOOP_METHODS(UpdateOp)

LogicalResult FoldOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto combiner = (*this)->getAttrOfType<FlatSymbolRefAttr>(kCombinerAttrName);
  if (!combiner)
    return success();
  SmallVector<Type> inputs(getResultTypes());
  llvm::append_range(inputs, getResultTypes());
  return detail::verifyCallee(
      *this, combiner,
      FunctionType::get(getContext(), inputs, getResultTypes()), symbols);
}

LogicalResult ApplyOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Type element = getType().getElementType();
  SmallVector<Type> inputs = {IndexType::get(getContext()), element};
  llvm::append_range(inputs, getCaptures().getTypes());
  return detail::verifyCallee(*this, getCalleeAttr(),
                              FunctionType::get(getContext(), inputs, element),
                              symbols);
}

MutableOperandRange YieldOp::getMutableSuccessorOperands(RegionSuccessor) {
  MutableOperandRange values = getValuesMutable();
  if (isa<FoldOp>((*this)->getParentOp()) || values.empty())
    return values;
  return values.slice(1, values.size() - 1);
}

} // namespace memopt::coll
