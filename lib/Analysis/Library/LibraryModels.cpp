//===- LibraryModels.cpp - What libc and the C++ runtime do ---------------===//
//
// Leaving a function out of the table is always sound: its arguments then
// escape, and it has the effects that LLVM gives it. That is all that a
// function without pointers needs, such as `sqrt`. Those that keep a pointer
// (strtok, setvbuf) or pass one to a callback (qsort) are left out on purpose.
//
// A row may spare an argument from escaping only if LLVM marks it
// `captures(none)`, or if the row says where the pointer goes.
//
//===----------------------------------------------------------------------===//

#include "memopt/Analysis/Library/LibraryModels.h"
#include "memopt/Utils/Constants.h"

#include "memopt/Analysis/Library/Symbols.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace mlir;
using memopt::detail::Library;
using memopt::detail::LibraryModel;

namespace {
struct Row {
  StringLiteral names;
  LibraryModel model;
};
} // namespace

static constexpr LibraryModel kOnEscapedBuffer = {
    "", LibraryModel::Result::Outside};

const LibraryModel *memopt::detail::findLibraryModel(StringRef name) {
  using enum LibraryModel::Trait;
  using enum LibraryModel::Result;
  constexpr unsigned kOperator = Allocator | Replaceable;
  static constexpr Row rows[] = {
      {"malloc", {"s", Fresh, Allocates}},
      {"calloc", {"ss", Fresh, Allocates | Zeroes}},
      {"aligned_alloc", {"-s", Fresh, Allocates}},
      {"free", {"x", Scalar, Frees}},
      {"realloc", {"xs", Fresh, Allocator}},
      {"strdup", {"r", Fresh, Allocator | CopiesFirst}},
      {"strndup", {"r-", Fresh, Allocator | CopiesFirst}},
      // operator new and new[], plain and aligned; then operator delete and
      // delete[], plain, sized and aligned.
      {"_Znwm _Znam _ZnwmSt11align_val_t _ZnamSt11align_val_t",
       {"s", Fresh, kOperator}},
      {"_ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t "
       "_ZdaPvSt11align_val_t _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t",
       {"x", Scalar, kOperator}},

      {"memcpy memmove", {"wrn", Argument0, CopiesSecond}},
      {"memset", {"w-n", Argument0}},
      {"memcmp bcmp strncmp", {"rrn"}},
      {"memchr", {"r-n", WithinArgument0}},
      {"strlen atoi atol atoll atof", {"r"}},
      {"strnlen", {"rn"}},
      {"strcmp strcoll strspn strcspn", {"rr"}},
      {"strchr strrchr", {"r-", WithinArgument0}},
      {"strstr strpbrk", {"rr", WithinArgument0}},
      {"strcpy", {"wr", Argument0}},
      {"strncpy", {"wrn", Argument0}},
      {"strcat strncat", {"mr", Argument0}},
      {"strtod strtof strtold strtol strtoll strtoul strtoull", {"re"}},
      {"frexp frexpf frexpl modf modff modfl", {"-w"}},
      {"remquo remquof remquol", {"--w"}},

      {"sprintf", {"wr"}},
      {"snprintf", {"wnt"}},
      {"sscanf __isoc99_sscanf", {"rr"}},
      {"printf puts fputs", {"r", Scalar, UsesStream}},
      {"fprintf", {"kr", Scalar, UsesStream}},
      {"putchar fputc putc getchar fgetc getc", {"", Scalar, UsesStream}},
      {"fgets", {"wn", Argument0, UsesStream}},
      {"fread", {"wnn", Scalar, UsesStream}},
      {"fwrite", {"rnn", Scalar, UsesStream}},
  };
  static const auto models = [] {
    llvm::StringMap<const LibraryModel *> models;
    for (const Row &row : rows)
      for (StringRef each : llvm::split(row.names, ' '))
        models[each] = &row.model;
    return models;
  }();
  return models.lookup(name);
}

SmallVector<Value, 2> memopt::detail::getSizeFactors(Operation *call) {
  SmallVector<Value, 2> factors;
  if (const LibraryModel *model = findLibraryModel(getCalleeName(call)))
    for (auto [letter, operand] :
         llvm::zip(model->arguments, call->getOperands()))
      if (letter == 's')
        factors.push_back(operand);
  return factors;
}

std::optional<uint64_t> memopt::detail::getConstantProduct(ValueRange factors) {
  uint64_t product = 1;
  for (Value factor : factors) {
    std::optional<APInt> constant = getConstantInt(factor);
    if (!constant)
      return std::nullopt;
    product = llvm::SaturatingMultiply(product, constant->getLimitedValue());
  }
  return product;
}

std::optional<uint64_t> memopt::detail::getAllocatedSize(Operation *site,
                                                         const Layout &layout) {
  Type type;
  if (auto global = dyn_cast<LLVM::GlobalOp>(site))
    type = global.getType();
  else if (auto slot = dyn_cast<LLVM::AllocaOp>(site))
    type = slot.getElemType();
  if (!type) {
    SmallVector<Value, 2> factors = getSizeFactors(site);
    return factors.empty() ? std::nullopt : getConstantProduct(factors);
  }
  std::optional<uint64_t> count = getConstantProduct(site->getOperands());
  if (!count || !layout.get(type))
    return std::nullopt;
  return llvm::SaturatingMultiply<uint64_t>(*count, layout.get(type)->stride);
}

bool memopt::detail::allocatesZeros(Operation *call) {
  const LibraryModel *model = findLibraryModel(getCalleeName(call));
  return model && model->traits & LibraryModel::Zeroes;
}

/// Whether a stream's own function to read or write may hand its buffer to
/// `function`. That may then reach the buffer both through its argument and in
/// another way, which we see only if the buffer escapes.
static bool mayGetStreamBuffer(LLVM::LLVMFuncOp function,
                               const memopt::CallGraph &calls,
                               bool wholeProgram) {
  bool isNamedOutside = !wholeProgram && function.getName() != "main" &&
                        function.getLinkage() != LLVM::Linkage::Internal &&
                        function.getLinkage() != LLVM::Linkage::Private;
  return (isNamedOutside || calls.isAddressTaken(function)) &&
         llvm::any_of(function.getArgumentTypes(),
                      llvm::IsaPred<LLVM::LLVMPointerType>);
}

static bool isScalarType(Type type) {
  return isa<LLVM::LLVMPointerType, LLVM::LLVMVoidType>(type) ||
         (type.isIntOrFloat() && LLVM::isCompatibleType(type));
}

Library::Library(ModuleOp module, const CallGraph &calls, unsigned indexWidth,
                 bool wholeProgram) {
  llvm::Triple triple = getTriple(module);
  llvm::TargetLibraryInfoImpl target(triple);
  llvm::TargetLibraryInfo info(target);
  llvm::LibFunc id;

  SmallVector<LLVM::LLVMFuncOp> declared;
  // The traits of the models that what the module defines makes untrue.
  unsigned untrue = 0;
  for (Operation &op : module.getOps()) {
    auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
    // libc's headers supply inline copies of some of its functions.
    if (function && !isSetAside(function) &&
        (function.isExternal() ||
         function.getLinkage() == LLVM::Linkage::AvailableExternally)) {
      declared.push_back(function);
      continue;
    }
    if (!function && !isa<LLVM::AliasOp, LLVM::IFuncOp>(op))
      continue;
    if (function && mayGetStreamBuffer(function, calls, wholeProgram))
      untrue |= LibraryModel::UsesStream;
    StringRef name = SymbolTable::getSymbolName(&op);
    name.consume_front("__wrap_");
    if (!info.getLibFunc(name, id))
      continue;
    replaced.insert(name);
    // The library's other parts may share pointers with the module's own.
    if (const LibraryModel *model = findLibraryModel(name);
        model && model->isAllocator())
      untrue |= LibraryModel::Allocates | LibraryModel::Frees |
                LibraryModel::Allocator;
  }

  // LLVM answers only for a function of its own, so each gets a stand-in.
  llvm::LLVMContext context;
  llvm::Module standIns("", context);
  standIns.setTargetTriple(triple);
  standIns.setDataLayout(("p:" + Twine(indexWidth) + ":8").str());
  LLVM::TypeToLLVMIRTranslator types(context);
  for (LLVM::LLVMFuncOp function : declared) {
    StringRef name = function.getName();
    LLVM::LLVMFunctionType type = function.getFunctionType();
    if (!info.getLibFunc(name, id) || isReplaced(name) ||
        function.getCConv() != LLVM::CConv::C ||
        !isScalarType(type.getReturnType()) ||
        !llvm::all_of(type.getParams(), isScalarType))
      continue;
    llvm::Function *standIn = llvm::Function::Create(
        cast<llvm::FunctionType>(types.translateType(type)),
        llvm::GlobalValue::ExternalLinkage, name, standIns);
    const LibraryModel *model = findLibraryModel(name);
    if (!info.getLibFunc(*standIn, id) || !info.has(id))
      continue;
    // A function on a stream keeps its effects, but lets its buffer escape.
    if (model && model->traits & untrue & LibraryModel::UsesStream)
      model = &kOnEscapedBuffer;
    else if (model && model->traits & untrue)
      continue;
    llvm::inferNonMandatoryLibFuncAttrs(*standIn, info);
    functions.try_emplace(function, LibraryFunction{standIn->getMemoryEffects(),
                                                    standIn->willReturn() &&
                                                        standIn->doesNotThrow(),
                                                    model});
  }
}
