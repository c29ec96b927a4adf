//===- MemStats.cpp - Count the tokens of encoded functions ---------------===//

#include "memopt/Conversion/ToMem/ToMem.h"
#include "memopt/Dialect/Mem/IR/Tokens.h"
#include "memopt/Pipelines/MemPipelines.h"
#include "memopt/Support/OutputFiles.h"
#include "memopt/Utils/ModulePass.h"
#include "llvm/Support/FormatVariadic.h"

namespace memopt {
#define GEN_PASS_DEF_MEMSTATSPASS
#include "memopt/Pipelines/MemPipelines.h.inc"
} // namespace memopt

using namespace mlir;
using namespace memopt;
namespace json = llvm::json;
using mem::bit;
using mem::TokenMask;

static constexpr unsigned kKinds = mem::getMaxEnumValForObjectKind() + 1;
static constexpr TokenMask kIO = bit(mem::kIOIndex);

namespace {

struct Counter {
  int total = 0, max = 0;

  void add(TokenMask tokens) {
    total += llvm::popcount(tokens);
    max = std::max(max, llvm::popcount(tokens));
  }
  json::Object toJSON() const {
    return json::Object{{"total", total}, {"max", max}};
  }
};

/// The partitions of one function that hold each sort of object.
struct Contents {
  std::array<TokenMask, kKinds> kinds = {};
  TokenMask escaped = 0;
};

struct Use {
  TokenMask read = 0, written = 0;
};

struct OpStats {
  int count = 0;
  Counter tokens, io, readOnly, writeOnly, readWrite, escaped, notEscaped;
  std::array<Counter, kKinds> kinds;

  void add(TokenMask held, Use use, const Contents &contents) {
    ++count;
    tokens.add(held);
    io.add(held & kIO);
    held &= ~kIO;
    readOnly.add(held & ~use.written);
    writeOnly.add(held & use.written & ~use.read);
    readWrite.add(held & use.written & use.read);
    escaped.add(held & contents.escaped);
    notEscaped.add(held & ~contents.escaped);
    for (auto [counter, partitions] : llvm::zip(kinds, contents.kinds))
      counter.add(held & partitions);
  }

  json::Object toJSON() const {
    json::Object byKind;
    for (auto [kind, counter] : llvm::enumerate(kinds))
      byKind[mem::stringifyObjectKind(mem::ObjectKind(kind))] =
          counter.toJSON();
    return json::Object{
        {"count", count},
        {"tokens", tokens.toJSON()},
        {"io", io.toJSON()},
        {"by_access", json::Object{{"read_only", readOnly.toJSON()},
                                   {"write_only", writeOnly.toJSON()},
                                   {"read_write", readWrite.toJSON()}}},
        {"by_kind", std::move(byKind)},
        {"by_escape", json::Object{{"escaped", escaped.toJSON()},
                                   {"not_escaped", notEscaped.toJSON()}}}};
  }
};

} // namespace

static TokenMask getMask(ValueRange values) {
  TokenMask mask = 0;
  for (Value token : llvm::make_filter_range(values, mem::isToken))
    mask |= bit(mem::getTokenIndex(token));
  return mask;
}

static Contents getContents(mem::EntryOp entry) {
  Contents contents;
  for (auto [index, objects] :
       llvm::enumerate(entry.getPartitions().getAsRange<ArrayAttr>()))
    for (auto object : objects.getAsRange<mem::ObjectAttr>()) {
      contents.kinds[unsigned(object.getKind())] |= bit(index);
      contents.escaped |= object.getEscaped() ? bit(index) : 0;
    }
  return contents;
}

static Use getUse(mem::TokenOpInterface op) {
  Use use{getMask(op.getAllTokens()), getMask(op.getConsumedTokens())};
  if (!isa<mem::CallOp, mem::InvokeOp, mem::OpaqueOp, mem::WrapOp,
           mem::MemcpyOp, mem::MemmoveOp>(op))
    use.read &= ~use.written;
  if (auto writeOnly = op->getAttrOfType<DenseI32ArrayAttr>("write_only"))
    for (uint32_t index : writeOnly.asArrayRef())
      use.read &= index < mem::kIOIndex ? ~bit(index) : ~TokenMask(0);
  return use;
}

static json::Object getStats(ArrayRef<FunctionOpInterface> encoded,
                             MLIRContext *context) {
  OpStats loads, stores, calls, functions, regions;
  for (FunctionOpInterface function : encoded) {
    mem::EntryOp entry = mem::getEntry(function);
    Contents contents = getContents(entry);
    Use whole;
    function.walk([&](mem::TokenOpInterface op) {
      Use use = getUse(op);
      if (!op->hasTrait<OpTrait::IsTerminator>() && !isa<mem::ExitOp>(op))
        whole = {whole.read | use.read, whole.written | use.written};
      if (isa<mem::LoadOp, mem::StoreOp>(op) || mem::isAnyCall(mem::unwrap(op)))
        (isa<mem::LoadOp>(op)    ? loads
         : isa<mem::StoreOp>(op) ? stores
                                 : calls)
            .add(getMask(op.getAllTokens()), use, contents);
    });
    functions.add(getMask(entry.getTokens()), whole, contents);
    function.getFunctionBody().walk([&](Block *block) {
      TokenMask held = getMask(block->getArguments());
      if (held || (block->isEntryBlock() && block != &function.front() &&
                   !isa<mem::WrapOp>(block->getParentOp())))
        regions.add(held, whole, contents);
    });
  }

  json::Object seconds;
  if (auto *dialect = context->getLoadedDialect<mem::MemDialect>())
    for (auto &[phase, time] : dialect->phaseTimes.get())
      seconds[std::string(phase)] = time;
  return json::Object{
      {"ops", json::Object{{"load", loads.toJSON()},
                           {"store", stores.toJSON()},
                           {"call", calls.toJSON()},
                           {"function_entry", functions.toJSON()},
                           {"region_entry", regions.toJSON()}}},
      {"seconds", std::move(seconds)}};
}

json::Object memopt::getMemStats(ModuleOp module) {
  return getStats(mem::getEncodedFunctions(module), module.getContext());
}

namespace {
struct MemStatsPass : memopt::impl::MemStatsPassBase<MemStatsPass> {
  using Base::Base;
  void runOnOperation() override {
    SmallVector<OwningOpRef<ModuleOp>> copies;
    SmallVector<FunctionOpInterface> encoded;
    bool hasFailed = false;
    auto encode = [&](const memopt::ModuleVisit &visit) {
      ModuleOp copy = *copies.emplace_back(ModuleOp(visit.module).clone());
      auto names = visit.getEntryPoints(entryPoints);
      hasFailed |=
          failed(names) ||
          failed(convertToMem(
              copy, {.wholeProgram = visit.isWholeProgram(wholeProgram),
                     .entryPoints = {names->begin(), names->end()}}));
      llvm::append_range(encoded, mem::getEncodedFunctions(copy));
    };
    if (failed(memopt::forEachModule(getOperation(), getArgument(), encode,
                                     /*visitsDevices=*/true)) ||
        hasFailed)
      return signalPassFailure();
    llvm::json::Value stats = getStats(encoded, &getContext());

    if (llvm::Error error = memopt::detail::writeOutput(
            output, llvm::formatv("{0:2}\n", stats).str())) {
      emitError(getOperation().getLoc()) << toString(std::move(error));
      return signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
