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
// A back end of distributed ThinLTO runs in clang, which makes a `Config` that
// lacks the plugins of `-fpass-plugin`, and calls `lto::thinBackend` with it.
// That function is interposed in the same way.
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

/// The symbol of `lto::thinBackend`.
#define THIN_BACKEND                                                           \
  "_ZN4llvm3lto11thinBackendERKNS0_6ConfigEjSt8functionIFNS_8ExpectedISt10un"  \
  "ique_ptrINS_16CachedFileStreamESt14default_deleteIS7_EEEEjRKNS_5TwineEEER"  \
  "NS_6ModuleERKNS_18ModuleSummaryIndexERKNS_16FunctionImporter11ImportMapTy"  \
  "ERKNS_8DenseMapImPNS_18GlobalValueSummaryENS_12DenseMapInfoImvEENS_6detai"  \
  "l12DenseMapPairImSS_EEEEPNS_9MapVectorINS_9StringRefENS_13BitcodeModuleEN"  \
  "SQ_IS12_jNST_IS12_vEENSW_IS12_jEEEENS_11SmallVectorISt4pairIS12_S13_ELj0E"  \
  "EEEEbSG_RKSt6vectorIhSaIhEE"

/// That function, likewise. Its objects and references are all addresses.
[[gnu::visibility("default")]] llvm::Error
runThinBackend(llvm::lto::Config &config, unsigned task, void *addStream,
               void *module, void *index, void *imports, void *definitions,
               void *modules, bool onlyGeneratesCode, void *addIRStream,
               void *arguments) asm(THIN_BACKEND);

/// Returns the `symbol` that `library` or one of its dependencies defines, if
/// that library is loaded.
static void *findSymbolIn(const char *library, const char *symbol) {
  void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? dlsym(handle, symbol) : nullptr;
}

/// Returns the path of the program or library that holds `address`.
static const char *getFileOf(const void *address) {
  Dl_info info = {};
  dladdr(address, &info);
  return info.dli_fname;
}

/// Returns the `symbol` that `caller` would have called without us, and adds
/// our plugin to the `config` that it is to get.
static void *interpose(const char *symbol, const void *caller,
                       llvm::lto::Config &config) {
  void *original = dlsym(RTLD_NEXT, symbol);
  // The dependencies of a linker's plugin are not in the global scope.
  if (!original)
    original = findSymbolIn(getFileOf(caller), symbol);

  // Only with our own libLLVM does `config` have the layout that we know. In a
  // linker, a back end gets the one that the constructor has amended.
  if (original == findSymbolIn(MEMOPT_LIBLLVM, symbol) && config.OptLevel > 0 &&
      llvm::none_of(config.PassPlugins, [](const std::string &path) {
        return path.ends_with(MEMOPT_PASS_PLUGIN);
      })) {
    std::error_code error;
    config.PassPlugins.push_back(
        std::filesystem::canonical(getFileOf(memoptPluginHash), error)
            .replace_filename(MEMOPT_PASS_PLUGIN));
    // ThinLTO's cache keys cover this list, which nothing parses, and not the
    // plugins. Without the hash, a cache would serve what other passes made.
    config.MllvmArgs.emplace_back(memoptPluginHash);
  }
  return original;
}

void constructLTO(void *self, llvm::lto::Config &config, void *backend,
                  unsigned parallelism, int kind) {
  void *original =
      interpose(LTO_CONSTRUCTOR, __builtin_return_address(0), config);
  reinterpret_cast<decltype(&constructLTO)>(original)(self, config, backend,
                                                      parallelism, kind);
}

llvm::Error runThinBackend(llvm::lto::Config &config, unsigned task,
                           void *addStream, void *module, void *index,
                           void *imports, void *definitions, void *modules,
                           bool onlyGeneratesCode, void *addIRStream,
                           void *arguments) {
  void *original = interpose(THIN_BACKEND, __builtin_return_address(0), config);
  return reinterpret_cast<decltype(&runThinBackend)>(original)(
      config, task, addStream, module, index, imports, definitions, modules,
      onlyGeneratesCode, addIRStream, arguments);
}
