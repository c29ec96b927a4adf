//===- Oracle.h - Whether a variant still behaves, and who is to blame -*- C++
//-*-===//

#ifndef MEMOPT_LIB_TOOLS_FUZZ_ORACLE_H
#define MEMOPT_LIB_TOOLS_FUZZ_ORACLE_H

#include "Toolchain.h"

namespace memopt::fuzz {

struct Finding {
  enum Kind {
    Agrees,
    /// The variant is too slow to tell whether the result hangs.
    TooSlow,
    /// LLVM's -O2 changes the variant or the original without us.
    LLVMDiffers,
    /// The variant is invalid or differs before any optimization.
    BadVariant,
    /// A pass crashes, hangs, reports an error or leaves invalid IR.
    PassFailure,
    Miscompile,
    /// The run-time check reports a miss.
    AnalysisMiss,
    /// The user's command exits with 0.
    Interesting
  };

  bool isFailure() const { return kind >= BadVariant; }
  llvm::StringRef getLabel() const;

  Kind kind = Agrees;
  std::string details;
};

class Oracle {
public:
  /// Builds and runs `original`, and refuses it if it is no use as a reference.
  /// It must outlive the oracle.
  static llvm::Expected<Oracle> create(Toolchain &toolchain,
                                       const Program &original,
                                       llvm::StringRef name,
                                       mlir::MLIRContext &context);

  /// The checks that suit the program. The first `getNumBasic` are for every
  /// variant, and the others take turns.
  llvm::ArrayRef<Check> getChecks() const { return checks; }
  size_t getNumBasic() const { return numBasic; }

  /// No optimization at all, which tests only the transformations.
  const Check &getPlain() const { return plain; }

  llvm::Expected<Finding> judge(const Program &variant, const Check &check);

private:
  Oracle(Toolchain &toolchain, const Program &original);
  void addChecks(const Variant &variant, bool isWhole);

  /// How the program ends, or else how its build does.
  struct Outcome {
    bool isBuilt;
    Ending ending;
  };
  llvm::Expected<Outcome> observe(const Program &program, const Check &check,
                                  bool useFastISel = false);
  bool isExpected(const Outcome &outcome) const;
  std::string explain(const Outcome &outcome) const;

  Toolchain &toolchain;
  const Program &original;
  Check plain;
  std::vector<Check> checks;
  size_t numBasic = 0;
  Ending expected;
};

} // namespace memopt::fuzz

#endif // MEMOPT_LIB_TOOLS_FUZZ_ORACLE_H
