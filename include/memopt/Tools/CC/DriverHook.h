//===- DriverHook.h - What mem-cc and its hook in clang exchange -*- C++ -*-==//
//
// mem-cc preloads a small library into clang, the driver hook. They exchange
// three messages over a socket, each a list of commands:
//
// 1. Once clang's driver has planned its jobs, the hook sends them. A last
//    command of one word is the driver's working directory.
// 2. mem-cc answers with an `Amendment`, and shuts its direction down.
// 3. Once the jobs have run, the hook sends one command, whose words are the
//    positions of those that failed.
//
// The hook links none of our libraries, so all of this is inline.
//
//===----------------------------------------------------------------------===//

#ifndef MEMOPT_TOOLS_CC_DRIVERHOOK_H
#define MEMOPT_TOOLS_CC_DRIVERHOOK_H

#include <cerrno>
#include <optional>
#include <string>
#include <string_view>
#include <sys/socket.h>
#include <unistd.h>
#include <vector>

namespace memopt::detail {

/// A program's path and its arguments.
using Command = std::vector<std::string>;

/// The environment variable that holds the number of the hook's socket.
inline constexpr const char *kHookSocketVariable = "MEMOPT_HOOK_SOCKET";

/// What changes in the jobs before they run.
struct Amendment {
  /// The flags that each `clang -cc1` gets before its own, which can thus
  /// override them, and after its own.
  Command firstFlags, lastFlags;
  /// The jobs' LD_PRELOAD as one word, or none if it is the caller's.
  Command preload;
};

/// Each word is sent as `+`, its text and a null byte. Each command ends with
/// `;`, and the list with `.`.
inline void sendCommands(int socket, const std::vector<Command> &commands) {
  std::string message;
  for (const Command &command : commands) {
    for (const std::string &word : command)
      message += '+' + word + '\0';
    message += ';';
  }
  message += '.';
  for (std::string_view rest = message; !rest.empty();) {
    ssize_t size = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (size < 0 && errno != EINTR)
      break;
    rest.remove_prefix(size < 0 ? 0 : size);
  }
}

/// Appends the next bytes from `socket` to `message`. Returns false at the end.
inline bool receiveMore(int socket, std::string &message) {
  char buffer[4096];
  ssize_t size = read(socket, buffer, sizeof buffer);
  if (size > 0)
    message.append(buffer, size);
  return size > 0 || (size < 0 && errno == EINTR);
}

/// Returns nothing unless `message` is all that `sendCommands` has sent.
inline std::optional<std::vector<Command>>
parseCommands(std::string_view message) {
  std::vector<Command> commands;
  Command command;
  while (message != ".") {
    size_t end = message.starts_with(';') ? 0 : message.find('\0');
    if (end == std::string_view::npos)
      return std::nullopt;
    if (end == 0)
      commands.emplace_back().swap(command);
    else
      command.emplace_back(message.substr(1, end - 1));
    message.remove_prefix(end + 1);
  }
  return commands;
}

/// Reads `socket` to its end, which must be that of one message.
inline std::optional<std::vector<Command>> receiveCommands(int socket) {
  std::string message;
  while (receiveMore(socket, message))
    ;
  return parseCommands(message);
}

inline void sendAmendment(int socket, const Amendment &amendment) {
  sendCommands(socket,
               {amendment.firstFlags, amendment.lastFlags, amendment.preload});
}

/// Returns nothing if the other side ends without sending one.
inline std::optional<Amendment> receiveAmendment(int socket) {
  std::optional<std::vector<Command>> parts = receiveCommands(socket);
  if (!parts || parts->size() != 3)
    return std::nullopt;
  return Amendment{(*parts)[0], (*parts)[1], (*parts)[2]};
}

} // namespace memopt::detail

#endif // MEMOPT_TOOLS_CC_DRIVERHOOK_H
