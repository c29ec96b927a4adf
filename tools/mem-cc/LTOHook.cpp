//===- LTOHook.cpp - Makes a linker load our passes -----------------------===//
//
// A linker optimizes bitcode through an `llvm::lto::LTO`, which loads the pass
// plugins that its `Config` lists. lld constructs that object itself, and GNU
// ld and gold do it in LLVMgold.so, which has no option that fills the list.
//
// So mem-cc puts this library in LD_PRELOAD, where it interposes the
// constructor and adds our plugin to the list. The linker and its command line
// stay those that clang chose. A linker with an LLVM of its own, in which our
// plugin could not work, either never calls this or is passed straight through.
//
//===----------------------------------------------------------------------===//

#include "llvm/LTO/Config.h"

#include <dlfcn.h>
#include <filesystem>

extern const char memoptPluginHash[];

/// The symbol of `LTO::LTO(Config, ThinBackend, unsigned, LTOKind)`.
#define LTO_CONSTRUCTOR                                                        \
  "_ZN4llvm3lto3LTOC1ENS0_6ConfigENS0_11ThinBackendEjNS1_7LTOKindE"

/// That constructor as the Itanium ABI lowers it: `this` comes first, and the
/// two objects are passed by address.
[[gnu::visibility("default")]] void
constructLTO(void *self, llvm::lto::Config &config, void *backend,
             unsigned parallelism, int kind) asm(LTO_CONSTRUCTOR);

/// Returns the constructor that `library` or one of its dependencies defines,
/// if that library is loaded.
static void *findConstructorIn(const char *library) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, LTO_CONSTRUCTOR) : nullptr;
}

/// Returns the path of the program or library that holds `address`.
static const char *getFileOf(const void *address) {
  Dl_info info = {};
  dladdr(address, &info);
  return info.dli_fname;
}

void constructLTO(void *self, llvm::lto::Config &config, void *backend,
                  unsigned parallelism, int kind) {
  void *original = dlsym(RTLD_NEXT, LTO_CONSTRUCTOR);
  // The dependencies of a linker's plugin are not in the global scope.
  if (!original)
    original = findConstructorIn(getFileOf(__builtin_return_address(0)));

  // Only with our own libLLVM does `config` have the layout that we know.
  if (original == findConstructorIn(MEMOPT_LIBLLVM) && config.OptLevel > 0) {
    std::error_code error;
    config.PassPlugins.push_back(
        std::filesystem::canonical(getFileOf(memoptPluginHash), error)
            .replace_filename(MEMOPT_PASS_PLUGIN));
    // ThinLTO's cache keys cover this list, which nothing parses, and not the
    // plugins. Without the hash, a cache would serve what other passes made.
    config.MllvmArgs.emplace_back(memoptPluginHash);
  }
  reinterpret_cast<decltype(&constructLTO)>(original)(self, config, backend,
                                                      parallelism, kind);
}
