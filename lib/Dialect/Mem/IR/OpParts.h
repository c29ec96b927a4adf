//===- OpParts.h - What the generated op classes call -----------*- C++ -*-===//

#ifndef MEMOPT_LIB_DIALECT_MEM_IR_OPPARTS_H
#define MEMOPT_LIB_DIALECT_MEM_IR_OPPARTS_H

#include "memopt/Dialect/Mem/IR/Mem.h"

namespace memopt::mem::detail {

using UnresolvedOperands =
    llvm::SmallVectorImpl<mlir::OpAsmParser::UnresolvedOperand>;
using Types = llvm::SmallVectorImpl<mlir::Type>;

/// `reads(%a<0>) writes(%b<1>) io(%io)`, each part optional.
mlir::ParseResult parseTokens(mlir::OpAsmParser &parser,
                              UnresolvedOperands &tokens, Types &types,
                              Types &producedTypes);
void printTokens(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                 mlir::ValueRange tokens, mlir::TypeRange types,
                 mlir::TypeRange producedTypes);

/// An optional `reads(%a<0>)`.
mlir::ParseResult parseReads(mlir::OpAsmParser &parser,
                             UnresolvedOperands &tokens, Types &types);
void printReads(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                mlir::ValueRange tokens, mlir::TypeRange types);

/// `, !llvm.ptr<1>`, or nothing in the default address space.
mlir::ParseResult parsePointer(mlir::OpAsmParser &parser, mlir::Type &type);
void printPointer(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                  mlir::Type type);
mlir::ParseResult parsePointers(mlir::OpAsmParser &parser, mlir::Type &first,
                                mlir::Type &second);
void printPointers(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                   mlir::Type first, mlir::Type second);

/// The quoted name of the op that one of ours stands for. This loads its
/// dialect, which the pass that makes that op again is too late to do.
mlir::ParseResult parseOriginalName(mlir::OpAsmParser &parser,
                                    mlir::StringAttr &name);
void printOriginalName(mlir::OpAsmPrinter &printer, mlir::Operation *op,
                       mlir::StringAttr name);

mlir::ParseResult parseCall(mlir::OpAsmParser &parser,
                            mlir::OperationState &state);
void printCall(mlir::OpAsmPrinter &printer, TokenOpInterface op,
               mlir::FlatSymbolRefAttr callee);

mlir::LogicalResult verifyWriter(TokenOpInterface op);
mlir::LogicalResult verifyCallee(TokenOpInterface op,
                                 mlir::FlatSymbolRefAttr callee,
                                 mlir::SymbolTableCollection &symbols);

} // namespace memopt::mem::detail

#endif // MEMOPT_LIB_DIALECT_MEM_IR_OPPARTS_H
