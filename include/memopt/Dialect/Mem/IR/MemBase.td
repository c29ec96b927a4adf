//===- MemBase.td - The mem dialect and its types ----------*- tablegen -*-===//

#ifndef MEMOPT_DIALECT_MEM_IR_MEMBASE_TD
#define MEMOPT_DIALECT_MEM_IR_MEMBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Mem_Dialect : Dialect {
  let name = "mem";
  let cppNamespace = "::memopt::mem";
  let summary = "Memory operations on explicit states";
  let description = [{
    In an encoded function, memory is cut into disjoint partitions, and each
    op names the state of every partition that it touches.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    /// The time that each phase has taken in this context.
    PhaseTimes phaseTimes;
  }];
}

def Mem_StateType : TypeDef<Mem_Dialect, "State"> {
  let mnemonic = "state";
  let summary = "state of one partition of memory";
  let description = [{
    A token for the contents of one partition at one moment. Partitions are
    numbered per function, from 0 to 62. Two ops with no partition in common
    never touch the same bytes of a live object.

    A writer consumes a token and produces the next. The consumed one is then
    stale, and no later op may use it. A reader only uses its token.
  }];
  let parameters = (ins "unsigned":$partition);
  let assemblyFormat = "`<` $partition `>`";
  let genVerifyDecl = 1;
}

def Mem_IOType : TypeDef<Mem_Dialect, "IO"> {
  let mnemonic = "io";
  let summary = "state of all that can be observed";
  let description = [{
    A token that orders volatile and atomic accesses, calls that are not proved
    to return, and loops that may not end. An op that takes it has a real MLIR
    effect, so no pass erases, merges or moves the op.
  }];
}

def Mem_Token : AnyTypeOf<[Mem_StateType, Mem_IOType], "token">;

def Mem_ObjectKind : I32Enum<"ObjectKind", "where an object lives", [
    I32EnumCase<"Stack", 0, "stack">, I32EnumCase<"Heap", 1, "heap">,
    I32EnumCase<"Global", 2, "global">, I32EnumCase<"Import", 3, "import">,
    I32EnumCase<"Function", 4, "function">,
    I32EnumCase<"External", 5, "external">]> {
  let cppNamespace = "::memopt::mem";
}

def Mem_ObjectAttr : AttrDef<Mem_Dialect, "Object"> {
  let mnemonic = "object";
  let summary = "An abstract object, as `mem.entry` lists it";
  let parameters = (ins "ObjectKind":$kind, "::mlir::StringAttr":$label,
                        "bool":$escaped);
  let hasCustomAssemblyFormat = 1;
}

def Mem_TokenOpInterface : OpInterface<"TokenOpInterface"> {
  let cppNamespace = "::memopt::mem";
  let description = [{
    An op whose last operands are tokens: first those that it only reads, then
    those that it consumes. Its last results are the successors of the consumed
    tokens, in the same order. The I/O token comes last.
  }];
  let extraSharedClassDeclaration = [{
    /// The operands that are not tokens.
    ::mlir::OperandRange getValueOperands() {
      return $_op->getOperands().drop_back(getAllTokens().size());
    }
    /// The results that are not tokens.
    ::mlir::ResultRange getValueResults() {
      return $_op->getResults().drop_back(getProducedTokens().size());
    }
    ::mlir::OperandRange getAllTokens() {
      return ::memopt::mem::detail::trailingTokens($_op->getOperands());
    }
    ::mlir::OperandRange getReadTokens() {
      return getAllTokens().drop_back(getProducedTokens().size());
    }
    ::mlir::OperandRange getConsumedTokens() {
      return $_op->getOperands().take_back(getProducedTokens().size());
    }
    ::mlir::ResultRange getProducedTokens() {
      return ::memopt::mem::detail::trailingTokens($_op->getResults());
    }
    /// The token that this op consumed to make `produced`.
    ::mlir::Value getTokenBefore(::mlir::Value produced) {
      return $_op->getOperand($_op->getNumOperands() - $_op->getNumResults() +
          ::llvm::cast<::mlir::OpResult>(produced).getResultNumber());
    }
    /// The token that succeeds operand `use`, or null if the op only reads it.
    ::mlir::Value getTokenAfter(::mlir::OpOperand &use) {
      unsigned fromEnd = $_op->getNumOperands() - use.getOperandNumber();
      if (fromEnd > getProducedTokens().size())
        return {};
      return $_op->getResult($_op->getNumResults() - fromEnd);
    }
    bool takesIO() {
      return $_op->getNumOperands() &&
             ::llvm::isa<IOType>($_op->getOperands().back().getType());
    }
  }];
  let verify = [{ return ::memopt::mem::detail::verifyTokens($_op); }];
}

#endif // MEMOPT_DIALECT_MEM_IR_MEMBASE_TD
