//===- Arguments.cpp - From mem-cc's command line to clang's --------------===//
//
// Our own flags may be in response files, so we expand those as clang does. The
// words of a response file may not fit on a command line, so clang gets them in
// a response file again, which is in memory.
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

#include "Jobs.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Triple.h"

#include <sys/mman.h>

using namespace llvm;
using namespace memopt::detail;

/// If `name` ends like a name of clang's driver, returns that ending and the
/// driver's mode for it.
static std::optional<std::pair<StringRef, StringRef>>
findEnding(StringRef name) {
  static constexpr std::pair<StringRef, StringRef> kEndings[] = {
      {"mem-cc", ""},       {"mem-c++", "g++"}, {"clang", ""},
      {"clang-c++", "g++"}, {"clang-cc", ""},   {"clang-cpp", "cpp"},
      {"clang-g++", "g++"}, {"clang-gcc", ""},  {"clang-cl", "cl"},
      {"cc", ""},           {"cpp", "cpp"},     {"cl", "cl"},
      {"++", "g++"}};
  for (auto entry : kEndings)
    if (name.ends_with(entry.first))
      return entry;
  return std::nullopt;
}

/// The flags that clang infers from its name. For example, a link named
/// `aarch64-linux-gnu-clang++-22` compiles C++ for AArch64.
static Command getFlagsOfName(StringRef name) {
  if (name == "mem-c++")
    return {};
  // Like clang, drop an extension, a version and a last part in turn.
  if (!findEnding(name))
    name.consume_back(".exe");
  if (!findEnding(name))
    name = name.rtrim("0123456789.");
  if (!findEnding(name))
    name = name.rsplit('-').first;
  auto ending = findEnding(name);
  if (!ending)
    return {};
  Command flags;
  if (!ending->second.empty())
    flags.push_back(("--driver-mode=" + ending->second).str());
  size_t dash = name.drop_back(ending->first.size()).rfind('-');
  if (dash != StringRef::npos &&
      Triple(name.take_front(dash)).getArch() != Triple::UnknownArch)
    flags.push_back(("--target=" + name.take_front(dash)).str());
  return flags;
}

namespace {
/// A command whose response files are expanded.
class ExpandedCommand {
public:
  struct Word {
    std::string text;
    bool isFromFile = false;
    /// This marks the end of a line of a response file, where clang-cl ends the
    /// arguments of `/link`.
    bool isLineEnd = false;
  };

  explicit ExpandedCommand(const Command &command);

  /// Returns a command that clang expands to `words`.
  Command pack() const;

  std::vector<Word> words;

private:
  std::optional<std::string> writeResponseFile(ArrayRef<Word> contents) const;

  bool hasWindowsQuoting = false;
};
} // namespace

ExpandedCommand::ExpandedCommand(const Command &command) {
  StringRef mode, quoting;
  for (StringRef word : command) {
    if (word.consume_front("--driver-mode="))
      mode = word;
    else if (word.consume_front("--rsp-quoting="))
      quoting = word;
  }
  hasWindowsQuoting = quoting.empty() ? mode == "cl" : quoting == "windows";

  BumpPtrAllocator memory;
  cl::ExpansionContext context(memory, hasWindowsQuoting
                                           ? cl::TokenizeWindowsCommandLine
                                           : cl::TokenizeGNUCommandLine);
  context.setMarkEOLs(mode == "cl");
  for (const std::string &word : command) {
    SmallVector<const char *> expanded = {word.c_str()};
    // A bad response file stays as it is, for clang to report.
    if (errorToBool(context.expandResponseFiles(expanded)) ||
        (expanded.size() == 1 && expanded[0] == word.c_str())) {
      words.push_back({.text = word});
      continue;
    }
    for (const char *text : expanded)
      words.push_back(
          {.text = text ? text : "", .isFromFile = true, .isLineEnd = !text});
  }
}

/// In Windows quoting, backslashes are special only before a quote.
static void printWindowsQuoted(raw_ostream &stream, StringRef word) {
  stream << '"';
  ListSeparator quote("\\\"");
  for (StringRef part : split(word, '"'))
    stream << quote << part << part.substr(part.rtrim('\\').size());
  stream << '"';
}

/// Returns the path of a file that lasts as long as this process and its
/// children.
std::optional<std::string>
ExpandedCommand::writeResponseFile(ArrayRef<Word> contents) const {
  int file = memfd_create("arguments", 0);
  std::string path = "/proc/self/fd/" + std::to_string(file);
  if (!sys::fs::exists(path))
    return std::nullopt;
  raw_fd_ostream stream(file, /*shouldClose=*/false);
  for (const Word &word : contents) {
    if (word.isLineEnd)
      stream << '\n';
    else if (hasWindowsQuoting)
      printWindowsQuoted(stream, word.text);
    else
      sys::printArg(stream, word.text, /*Quote=*/true);
    stream << ' ';
  }
  stream.flush();
  if (!stream.has_error())
    return path;
  stream.clear_error();
  return std::nullopt;
}

Command ExpandedCommand::pack() const {
  Command command;
  for (ArrayRef<Word> rest = words; !rest.empty();) {
    ArrayRef<Word> run = rest.take_while([&](const Word &word) {
      return word.isFromFile == rest.front().isFromFile;
    });
    rest = rest.drop_front(run.size());
    if (auto path = run[0].isFromFile ? writeResponseFile(run) : std::nullopt) {
      command.push_back("@" + *path);
      continue;
    }
    for (const Word &word : run)
      if (!word.isLineEnd)
        command.push_back(word.text);
  }
  return command;
}

/// If `word` is spelled like one of our flags, returns the member that it sets.
static bool Arguments::*getSetting(StringRef word) {
  if (word == kRequireLift || word == "-fno-coll-require-lift")
    return &Arguments::mustLift;
  if (word == "-fcoll-any-order" || word == "-fno-coll-any-order")
    return &Arguments::allowsAnyOrder;
  if (word == "-fmem-instrument" || word == "-fno-mem-instrument")
    return &Arguments::instruments;
  return nullptr;
}

/// Returns the positions of our own flags, in order.
///
/// A word with their spelling may also be a value, as in `-MT
/// -fmem-instrument`, or a file after `--`. Only clang knows which. So each
/// gets a unique suffix, and it is a flag if clang then calls it an unknown
/// argument.
static SmallVector<size_t> findOwnFlags(ExpandedCommand probe) {
  SmallVector<size_t> positions;
  for (auto [position, word] : enumerate(probe.words))
    if (getSetting(word.text)) {
      word.text += "-" + std::to_string(position);
      positions.push_back(position);
    } else if (StringRef text = word.text;
               text.starts_with("-Wfatal-errors") ||
               text.starts_with("-ferror-limit=") ||
               text.starts_with("-fmessage-length=")) {
      // These would hide or wrap the messages.
      word.text = "-fmessage-length=0";
    }
  if (positions.empty())
    return {};
  std::string printed = dryRun(probe.pack());
  erase_if(positions, [&](size_t position) {
    return none_of(split(printed, '\n'), [&](StringRef line) {
      return line.contains("unknown argument") &&
             line.contains("'" + probe.words[position].text + "'");
    });
  });
  return positions;
}

Arguments memopt::detail::parseArguments(ArrayRef<const char *> argv,
                                         StringRef clang) {
  Command command = {clang.str()};
  Command inferred = getFlagsOfName(sys::path::filename(argv[0]));
  append_range(command, inferred);
  append_range(command, argv.drop_front());
  ExpandedCommand expanded(command);
  std::vector<ExpandedCommand::Word> &words = expanded.words;

  Arguments result;
  auto first = words.begin() + 1 + inferred.size();
  if (first != words.end() && StringRef(first->text).starts_with("-cc1")) {
    // clang looks for this flag in the first argument only.
    words.erase(words.begin() + 1, first);
    result.isJob = true;
  } else {
    SmallVector<size_t> positions = findOwnFlags(expanded);
    for (size_t position : positions) {
      StringRef flag = words[position].text;
      result.*getSetting(flag) = !flag.starts_with("-fno-");
    }
    for (size_t position : reverse(positions))
      words.erase(words.begin() + position);
  }
  result.namesDatabase = any_of(words, [](const ExpandedCommand::Word &word) {
    return word.text.starts_with("-MJ") ||
           word.text == "-gen-cdb-fragment-path";
  });
  result.namesThinLTOIndex =
      any_of(words, [](const ExpandedCommand::Word &word) {
        return word.text.starts_with("-fthinlto-index=");
      });
  result.printsJobs = any_of(words, [](const ExpandedCommand::Word &word) {
    return word.text == "-###" || word.text == "-v" || word.text == "--verbose";
  });
  result.command = expanded.pack();
  return result;
}
