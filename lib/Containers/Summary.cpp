//===- Summary.cpp - Write and read the summary ---------------------------===//

#include "memopt/Containers/Summary.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace memopt::containers {

std::optional<StringRef> getLibraryHeader(StringRef path) {
  for (StringRef folder : {"/c++/12/", "/c++/12."})
    if (size_t at = path.rfind(folder); at != StringRef::npos)
      return path.drop_front(at + folder.size() - 1).split('/').second;
  return std::nullopt;
}

std::string SourcePlace::inParentheses() const {
  return line ? formatv(" ({0}:{1}:{2})", file, line, column).str() : "";
}

// A struct is written as the array of its fields.

template <typename T>
static void writeField(json::OStream &out, T &field) {
  if constexpr (std::is_same_v<T, std::string>)
    out.value(json::isUTF8(field) ? field : json::fixUTF8(field));
  else if constexpr (std::is_integral_v<T>)
    out.value(int64_t(field));
  else if constexpr (requires { field.begin(); })
    out.array([&] {
      for (auto &each : field)
        writeField(out, each);
    });
  else
    out.array([&] {
      field.visit([&](auto &...each) { (writeField(out, each), ...); });
    });
}

template <typename T>
static bool readField(const json::Value &value, T &field) {
  const json::Array *array = value.getAsArray();
  if constexpr (std::is_same_v<T, std::string>) {
    field = value.getAsString().value_or("");
    return value.getAsString().has_value();
  } else if constexpr (std::is_integral_v<T>) {
    field = value.getAsInteger().value_or(0);
    return value.getAsInteger().has_value();
  } else if constexpr (requires { field.begin(); }) {
    return array && all_of(*array, [&](const json::Value &each) {
             return readField(each, field.emplace_back());
           });
  } else {
    bool isRead = false;
    field.visit([&](auto &...each) {
      size_t next = 0;
      isRead = array && array->size() == sizeof...(each) &&
               (readField((*array)[next++], each) && ...);
    });
    return isRead;
  }
}

std::string printSummary(Summary &summary) {
  std::string text = kSummaryPrefix.str();
  raw_string_ostream stream(text);
  json::OStream out(stream);
  writeField(out, summary);
  return text;
}

std::optional<Summary> parseSummary(StringRef text) {
  if (!text.consume_front(kSummaryPrefix))
    return std::nullopt;
  std::optional<json::Value> value = expectedToOptional(json::parse(text));
  Summary summary;
  if (!value || !readField(*value, summary))
    return std::nullopt;
  for (const Declaration &declaration : summary.declarations)
    for (unsigned type : declaration.types)
      if (type >= summary.types.size())
        return std::nullopt;
  return summary;
}

} // namespace memopt::containers
