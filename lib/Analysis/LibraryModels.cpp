//===- LibraryModels.cpp - What libc and the C++ runtime do ---------------===//
//
// The table holds only names that the C and C++ standards reserve, since a
// program may use any other for a function of its own. Leaving a function out
// is always sound: it then counts as unknown code. Those that keep a pointer
// (strtok, setvbuf), call back (qsort) or synchronize are left out on purpose.
//
//===----------------------------------------------------------------------===//

#include "LibraryModels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using memopt::detail::LibraryModel;
using enum LibraryModel::Trait;
using enum LibraryModel::Result;

namespace {
struct Row {
  llvm::StringLiteral names;
  LibraryModel model;
  /// Each name also has forms that end in `f` and `l`.
  bool isMath = false;
};
} // namespace

static constexpr unsigned kParses = ReadsState | SetsErrno;

static constexpr Row kRows[] = {
    {"malloc", {"-", Fresh, Allocates | SetsErrno}},
    {"calloc aligned_alloc", {"--", Fresh, Allocates | SetsErrno}},
    {"free", {"x", Scalar, Frees | SetsErrno}},
    {"realloc", {"x-", Fresh, Allocator | SetsErrno}},
    {"strdup", {"r", Fresh, Allocator | CopiesFirst | SetsErrno}},
    {"strndup", {"r-", Fresh, Allocator | CopiesFirst | SetsErrno}},
    // operator new and new[], plain and aligned; then operator delete and
    // delete[], plain, sized and aligned.
    {"_Znwm _Znam", {"-", Fresh, Allocator | RunsHooks}},
    {"_ZnwmSt11align_val_t _ZnamSt11align_val_t",
     {"--", Fresh, Allocator | RunsHooks}},
    {"_ZdlPv _ZdaPv", {"x", Scalar, Allocator | RunsHooks}},
    {"_ZdlPvm _ZdaPvm _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t",
     {"x-", Scalar, Allocator | RunsHooks}},
    {"_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t",
     {"x--", Scalar, Allocator | RunsHooks}},

    {"memcpy memmove", {"wrn", Argument0, CopiesSecond}},
    {"memset", {"w-n", Argument0, 0}},
    {"memcmp bcmp strncmp", {"rrn", Scalar, 0}},
    {"memchr", {"r-n", WithinArgument0, 0}},
    {"strlen", {"r", Scalar, 0}},
    {"strnlen", {"rn", Scalar, 0}},
    {"strcmp strspn strcspn", {"rr", Scalar, 0}},
    {"strchr strrchr", {"r-", WithinArgument0, 0}},
    {"strstr strpbrk", {"rr", WithinArgument0, 0}},
    {"strcpy", {"wr", Argument0, 0}},
    {"strncpy", {"wrn", Argument0, 0}},
    {"strcat", {"mr", Argument0, 0}},
    {"strncat", {"mr-", Argument0, 0}},
    {"strcoll", {"rr", Scalar, kParses}},

    {"atoi atol atoll atof", {"r", Scalar, kParses}},
    {"strtod strtof strtold", {"re", Scalar, kParses}},
    {"strtol strtoll strtoul strtoull __isoc23_strtol __isoc23_strtoll "
     "__isoc23_strtoul __isoc23_strtoull",
     {"re-", Scalar, kParses}},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct "
     "isspace isupper isxdigit tolower toupper",
     {"-", Scalar, ReadsState}},
    {"__errno_location", {"", Errno, 0}},

    {"acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 "
     "log log10 log1p log2 sin sinh sqrt tan tanh",
     {"-", Scalar, SetsErrno},
     /*isMath=*/true},
    {"atan2 fmod hypot ldexp pow remainder",
     {"--", Scalar, SetsErrno},
     /*isMath=*/true},
    {"frexp modf", {"-w", Scalar, 0}, /*isMath=*/true},

    {"printf", {"f", Scalar, RunsHooks}},
    {"fprintf", {"kf", Scalar, RunsHooks}},
    {"sprintf", {"wf", Scalar, RunsHooks}},
    {"snprintf", {"wnf", Scalar, RunsHooks}},
    {"puts perror", {"r", Scalar, RunsHooks}},
    {"putchar", {"-", Scalar, RunsHooks}},
    {"getchar", {"", Scalar, RunsHooks}},
    {"fputs", {"rk", Scalar, RunsHooks}},
    {"fputc putc ungetc", {"-k", Scalar, RunsHooks}},
    {"fgetc getc fflush fclose feof ferror ftell", {"k", Scalar, RunsHooks}},
    {"fseek", {"k--", Scalar, RunsHooks}},
    {"fgets", {"wnk", Argument0, RunsHooks}},
    {"fopen", {"rr", Unknown, RunsHooks}},
    // A stream's own functions may be handed these buffers. They are
    // `restrict`, so such a function must not reach them in another way too.
    {"fread", {"wnnk", Scalar, RunsHooks}},
    {"fwrite", {"rnnk", Scalar, RunsHooks}},
    {"scanf __isoc99_scanf __isoc23_scanf", {"f", Scalar, RunsHooks | Scans}},
    {"fscanf __isoc99_fscanf __isoc23_fscanf",
     {"kf", Scalar, RunsHooks | Scans}},
    {"sscanf __isoc99_sscanf __isoc23_sscanf", {"rf", Scalar, kParses | Scans}},
};

const LibraryModel *memopt::detail::findModel(llvm::StringRef name) {
  static const auto models = [] {
    llvm::StringMap<const LibraryModel *> models;
    for (const Row &row : kRows)
      for (llvm::StringRef name : llvm::split(row.names, ' ')) {
        models[name] = &row.model;
        if (row.isMath)
          models[(name + "f").str()] = models[(name + "l").str()] = &row.model;
      }
    return models;
  }();
  return models.lookup(name);
}
