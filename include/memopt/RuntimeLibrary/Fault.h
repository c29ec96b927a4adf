//===- Fault.h - The ways in which a program can stop -----------*- C++ -*-===//

#ifndef MEMOPT_RUNTIMELIBRARY_FAULT_H
#define MEMOPT_RUNTIMELIBRARY_FAULT_H

namespace memopt::runtime {

enum class Fault : int {
  BadPosition,
  AbsentKey,
  BadCursor,
  NullRef,
  SizeOverflow,
  OutOfMemory,
};

} // namespace memopt::runtime

#endif // MEMOPT_RUNTIMELIBRARY_FAULT_H
