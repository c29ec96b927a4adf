//===- Patterns.cpp - Encode one op ---------------------------------------===//

#include "Encoding.h"

#include "memopt/Dialect/Mem/IR/Tokens.h"

using namespace mlir;
using namespace memopt;
using mem::indicesOf;
using memopt::detail::EncodingPlan;

/// Whether the way back restores `attribute` by itself.
static bool goesWithoutSaying(NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  if (name == "op_bundle_sizes")
    return cast<DenseI32ArrayAttr>(value).empty();
  if (name == "CConv")
    return cast<LLVM::CConvAttr>(value).getCallingConv() == LLVM::CConv::C;
  if (name == "TailCallKind")
    return cast<LLVM::TailCallKindAttr>(value).getTailCallKind() ==
           LLVM::TailCallKind::None;
  if (name == "fastmathFlags")
    return cast<LLVM::FastmathFlagsAttr>(value).getValue() ==
           LLVM::FastmathFlags::none;
  return name == "operandSegmentSizes" || name == "ordering" ||
         name == "isVolatile";
}

static NamedAttrList getCarriedAttributes(Operation *op) {
  NamedAttrList inherent, carried(op->getDiscardableAttrDictionary());
  op->getName().populateInherentAttrs(op, inherent);
  for (NamedAttribute attribute : inherent)
    if (!goesWithoutSaying(attribute))
      carried.push_back(attribute);
  return carried;
}

DenseI32ArrayAttr memopt::detail::getWriteOnlyAttr(MLIRContext *context,
                                                   TokenUse use) {
  return DenseI32ArrayAttr::get(
      context, llvm::to_vector_of<int32_t>(indicesOf(use.writeOnly)));
}

void memopt::detail::addTokens(OperationState &state, TokenUse use,
                               mem::EntryOp entry) {
  auto getToken = [&](unsigned index) -> Value {
    return index == mem::kIOIndex ? entry.getTokens().back()
                                  : entry.getTokens()[index];
  };
  for (unsigned index : indicesOf(use.reads))
    state.addOperands(getToken(index));
  for (unsigned index : indicesOf(use.writes)) {
    state.addOperands(getToken(index));
    state.addTypes(getToken(index).getType());
  }
}

namespace {

class Encoder {
public:
  Encoder(const EncodingPlan &plan, mem::EntryOp entry)
      : plan(plan), entry(entry) {}

protected:
  /// Makes an op called `name` with the tokens that the plan gives `op`, and
  /// returns its results but for the tokens.
  ResultRange encode(PatternRewriter &rewriter, Operation *op, StringRef name,
                     ValueRange operands,
                     const NamedAttrList &attributes) const {
    OperationState state(op->getLoc(), name);
    state.addOperands(operands);
    state.addTypes(op->getResultTypes());
    memopt::detail::addTokens(state, plan.partitions.uses.at(op), entry);
    Operation *encoded = rewriter.create(state);
    // Through `state`, a dictionary of them all would be interned first.
    encoded->setAttrs(attributes.getAttrs());
    return encoded->getResults().take_front(op->getNumResults());
  }

  NamedAttrList getCallAttributes(Operation *call) const {
    NamedAttrList attributes = getCarriedAttributes(call);
    if (TokenUse use = plan.partitions.uses.at(call); use.writeOnly)
      attributes.set("write_only",
                     memopt::detail::getWriteOnlyAttr(call->getContext(), use));
    return attributes;
  }

  const EncodingPlan &plan;
  mem::EntryOp entry;
};

template <typename SourceOp>
struct EncodingPattern : OpRewritePattern<SourceOp>, Encoder {
  EncodingPattern(MLIRContext *context, const Encoder &encoder)
      : OpRewritePattern<SourceOp>(context), Encoder(encoder) {}
};

/// For an op whose counterpart has the same operands and attributes.
template <typename SourceOp, typename TargetOp>
struct EncodeAs : EncodingPattern<SourceOp> {
  using EncodingPattern<SourceOp>::EncodingPattern;

  LogicalResult matchAndRewrite(SourceOp op,
                                PatternRewriter &rewriter) const override {
    if (this->plan.partitions.uses.at(op).writes & mem::bit(mem::kIOIndex))
      return rewriter.notifyMatchFailure(op, "is volatile or atomic");
    rewriter.replaceOp(
        op, this->encode(rewriter, op, TargetOp::getOperationName(),
                         op->getOperands(), getCarriedAttributes(op)));
    return success();
  }
};

struct EncodeCall : EncodingPattern<LLVM::CallOp> {
  using EncodingPattern::EncodingPattern;

  LogicalResult matchAndRewrite(LLVM::CallOp op,
                                PatternRewriter &rewriter) const override {
    bool allocates = plan.allocations.contains(op),
         frees = plan.frees.contains(op);
    StringRef name = allocates ? mem::AllocOp::getOperationName()
                     : frees   ? mem::FreeOp::getOperationName()
                               : mem::CallOp::getOperationName();
    rewriter.replaceOp(op, encode(rewriter, op, name, op->getOperands(),
                                  allocates || frees ? getCarriedAttributes(op)
                                                     : getCallAttributes(op)));
    return success();
  }
};

struct EncodeInvoke : EncodingPattern<LLVM::InvokeOp> {
  using EncodingPattern::EncodingPattern;

  LogicalResult matchAndRewrite(LLVM::InvokeOp op,
                                PatternRewriter &rewriter) const override {
    SmallVector<Value> operands(op.getCalleeOperands());
    for (ValueRange bundle : op.getOpBundleOperands())
      llvm::append_range(operands, bundle);
    ResultRange results =
        encode(rewriter, op, mem::InvokeOp::getOperationName(), operands,
               getCallAttributes(op));
    mem::InvokeBrOp::create(rewriter, op.getLoc(), op.getNormalDestOperands(),
                            op.getUnwindDestOperands(), op.getNormalDest(),
                            op.getUnwindDest());
    rewriter.replaceOp(op, results);
    return success();
  }
};

struct EncodeAnyOp : RewritePattern, Encoder {
  EncodeAnyOp(MLIRContext *context, const Encoder &encoder)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/0, context),
        Encoder(encoder) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!plan.partitions.uses.contains(op))
      return rewriter.notifyMatchFailure(op, "needs no tokens");
    NamedAttrList attributes(op->getDiscardableAttrDictionary());
    attributes.set("op_name", op->getName().getIdentifier());
    if (Attribute properties = op->getPropertiesAsAttribute())
      attributes.set("op_properties", properties);
    rewriter.replaceOp(op,
                       encode(rewriter, op, mem::OpaqueOp::getOperationName(),
                              op->getOperands(), attributes));
    return success();
  }
};

} // namespace

void memopt::detail::populateEncodingPatterns(RewritePatternSet &patterns,
                                              const EncodingPlan &plan,
                                              mem::EntryOp entry) {
  patterns.add<EncodeAs<LLVM::LoadOp, mem::LoadOp>,
               EncodeAs<LLVM::StoreOp, mem::StoreOp>,
               EncodeAs<LLVM::MemcpyOp, mem::MemcpyOp>,
               EncodeAs<LLVM::MemmoveOp, mem::MemmoveOp>,
               EncodeAs<LLVM::MemsetOp, mem::MemsetOp>,
               EncodeAs<LLVM::AllocaOp, mem::AllocaOp>,
               EncodeAs<LLVM::LifetimeStartOp, mem::LifetimeStartOp>,
               EncodeAs<LLVM::LifetimeEndOp, mem::LifetimeEndOp>,
               EncodeAs<LLVM::ReturnOp, mem::ReturnOp>,
               EncodeAs<LLVM::ResumeOp, mem::ResumeOp>, EncodeCall,
               EncodeInvoke, EncodeAnyOp>(patterns.getContext(),
                                          Encoder(plan, entry));
}
