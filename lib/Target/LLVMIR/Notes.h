//===- Notes.h - What an op lacks of its instruction ------------*- C++ -*-===//
//
// MLIR's import drops some of what an LLVM instruction says. A *note* keeps
// that on the LLVM side, and the op refers to it by number, so that the export
// can put it back.
//
// An instruction has up to three notes, each a metadata node:
//
// - its place in the source. That goes into the op's location, so that it keeps
//   no two ops from being equal;
// - facts about the value that a load yields, which a pass must drop when it
//   moves the load;
// - the rest: attributes, flags and metadata, which hold wherever the op runs.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_LIB_TARGET_LLVMIR_NOTES_H
#define MEMOPT_LIB_TARGET_LLVMIR_NOTES_H

#include "Remainder.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace memopt::detail {

/// Keys in the metadata of a fused location.
inline constexpr llvm::StringLiteral kPlaceKey = "memopt.place";
inline constexpr llvm::StringLiteral kRecordKey = "memopt.record";

class MetadataFilter {
public:
  /// What MLIR gets to see of an attachment, or null.
  llvm::MDNode *getVisible(const llvm::Instruction &instruction, unsigned kind,
                           llvm::MDNode *node);
  /// Whether upstream brings an attachment back by itself.
  bool passes(const llvm::Instruction &instruction, unsigned kind,
              llvm::MDNode *node);

private:
  bool isPlainType(const llvm::Metadata *type);

  llvm::DenseMap<const llvm::Metadata *, bool> plainTypes;
};

/// Gives `op`, which `instruction` became, its notes.
void attachNotes(const llvm::Instruction &instruction, mlir::Operation *op,
                 Remainder &remainder, MetadataFilter &filter);
void attachNotes(const llvm::PHINode &phi, mlir::Value argument,
                 Remainder &remainder);

/// Puts what `note` holds back on `instruction`, as far as it still fits.
void applyNote(llvm::MDNode *note, llvm::Instruction &instruction);

/// The attributes of the parameters of `function` that `op` lacks, or null.
llvm::MDNode *noteLostAttributes(const llvm::Function &function,
                                 mlir::Operation *op);
llvm::AttributeList addLostAttributes(llvm::AttributeList attributes,
                                      llvm::MDNode *note);

/// The file of `scope`, from the folder of the compilation. clang splits an
/// absolute path where it leaves that folder.
llvm::SmallString<128> getPath(const llvm::DILocalScope &scope);

/// A location at `place`, if there is one, that holds `note` under `key`.
mlir::Location makeLocation(mlir::MLIRContext *context, Remainder &remainder,
                            const llvm::DILocation *place, llvm::StringRef key,
                            llvm::MDNode *note);
/// The note that `loc` holds under `key`, or null.
llvm::MDNode *findNote(mlir::Location loc, const Remainder &remainder,
                       llvm::StringRef key);

/// The number of the block that the instruction of `note` ended, if it says.
std::optional<unsigned> findBlockNumber(const llvm::MDNode *note);

/// Whether an instruction of `function` may be at `place`.
bool isPlaceIn(const llvm::DILocation *place, const llvm::Function &function);

} // namespace memopt::detail

#endif // MEMOPT_LIB_TARGET_LLVMIR_NOTES_H
