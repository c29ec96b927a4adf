//===- Editing.h - What the transformations of LLVM IR share ----*- C++ -*-===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_EDITING_H
#define MEMOPT_LIB_TOOLS_FUZZ_EDITING_H

#include "Variant.h"
#include "llvm/IR/IRBuilder.h"

namespace memopt::fuzz {

/// Whether code may be added to `function` at all.
Refusal checkFunction(llvm::Function &function);

/// Whether code may be added before `at`, and its block be split there.
Refusal checkPoint(llvm::Instruction *at);

/// Whether only direct calls from `main` lead to `function`, so that neither a
/// second thread nor a signal handler can run it.
bool runsOnlyUnderMain(const llvm::Function &function);

/// Whether each of `names` is the library's function when `function` calls it.
Refusal checkAllocator(const llvm::Function &function,
                       llvm::ArrayRef<llvm::StringRef> names);

/// Whether `function` may call `malloc` and `free` unnoticed.
Refusal checkHeap(const llvm::Function &function);

/// Whether a value of `type` comes back from memory as it went in, whatever
/// copied its bytes.
Refusal checkType(llvm::Type *type, const llvm::DataLayout &layout);

/// Whether the instruction is a load or store that may become several.
Refusal checkPlainAccess(llvm::Instruction *access);

/// Whether `store` is one, is plain, and may get code before it.
Refusal checkStore(llvm::StoreInst *store);

/// Whether the value of `use` may wait in a stack slot from its definition on.
Refusal checkSpill(const llvm::Use &use);

/// A constant that a program is unlikely to compute.
llvm::Constant *getJunk(llvm::Type *type);

/// Whether `site` is empty, or names a value of `type` that `at` may use.
Refusal checkAvailable(const Variant &variant, const Site &site,
                       llvm::Instruction *at, llvm::Type *type);

/// Returns a site for `checkAvailable`.
Site pickAvailable(const Variant &variant, Random &random,
                   llvm::Instruction *at, llvm::Type *type);

/// The ways to get a zero that the optimizer may not see through.
inline constexpr llvm::StringLiteral kZeros[] = {"global", "import", "volatile",
                                                 "call"};

/// Adds code before an instruction.
class Editor : public llvm::IRBuilder<> {
public:
  /// New code has effects, so this drops the attributes that deny any.
  Editor(Variant &variant, llvm::Instruction *at);

  /// The value of an available site. An empty one is zero.
  llvm::Value *getAvailable(const Site &site, llvm::Type *type);

  /// An `i64` zero, got in one of the ways of `kZeros`.
  llvm::Value *createZero(llvm::StringRef how = "import");
  llvm::Value *createFalse(llvm::StringRef how = "import");

  llvm::AllocaInst *createSlot(llvm::Type *type);
  llvm::GlobalVariable *createGlobal(llvm::Type *type, bool isThreadLocal);
  llvm::Value *createOffset(llvm::Value *pointer, int64_t bytes);
  llvm::Value *createSize(uint64_t bytes);
  llvm::Value *createMalloc(uint64_t bytes);

  /// Goes to where both `value` and its new `slot` have just been defined.
  void moveAfterDefinition(llvm::Value *value, llvm::AllocaInst *slot);

  /// Adds a loop, and calls `fill` with this editor inside it and with the
  /// index. `count` is not zero, so the body dominates what follows.
  void createLoop(llvm::Value *count,
                  llvm::function_ref<void(llvm::Value *)> fill);

  /// Adds a branch, and calls `fill` with this editor inside it. That adds no
  /// block. Returns the branch's block.
  llvm::BasicBlock *createIf(llvm::Value *condition,
                             llvm::function_ref<void()> fill);

  /// Calls a function of libc, or of `getOutsideCode`. It must not unwind.
  llvm::CallInst *callOutside(llvm::StringRef name, llvm::Type *result,
                              llvm::ArrayRef<llvm::Value *> arguments);

  /// Adds an internal function, and calls `fill` with this editor inside it.
  /// That returns the result, if any. No two steps share a function, or one of
  /// them could make it call itself.
  llvm::Function *
  createHelper(llvm::StringRef name, llvm::Type *result,
               llvm::ArrayRef<llvm::Type *> parameters,
               llvm::function_ref<llvm::Value *(llvm::Function &)> fill);

  const llvm::DataLayout &getLayout() const { return module.getDataLayout(); }

private:
  Variant &variant;
  llvm::Module &module;
};

/// An operand that is to get an equal value.
struct Operand {
  void describe(Fields &fields);
  void chooseIf(const Variant &variant, Random &random,
                llvm::function_ref<bool(llvm::Value &)> isWanted);
  void choose(const Variant &variant, Random &random, bool wantsPointer);
  Refusal check(const Variant &variant) const;
  llvm::Use &get(const Variant &variant) const;

  Site at;
  uint32_t number = 0;
};

/// A way for a value to travel, and to arrive unchanged.
struct Route {
  /// The routes for any value, those for pointers alone, and both.
  static Choices forValues();
  static Choices forPointers();
  static Choices all();

  void describe(Fields &fields, Choices choices);
  void choose(const Variant &variant, Random &random, llvm::Instruction *at,
              llvm::Type *type, Choices choices);
  Refusal check(const Variant &variant, llvm::Instruction *at,
                llvm::Type *type) const;
  llvm::Value *emit(Editor &editor, llvm::Value *value) const;

  std::string via;
  /// Another value, which some routes keep beside the real one.
  Site decoy;
};

} // namespace memopt::fuzz

#endif // MEMOPT_LIB_TOOLS_FUZZ_EDITING_H
