// Runs a stack machine whose variables and labels are named by hashes.
#include "containers.hpp"

enum class Opcode : std::uint8_t { Push, Load, Store, Mix, SkipIfOdd };

struct Instruction {
  Opcode opcode;
  std::uint32_t line;
  u64 operand;
};

static void run(const Vec<Instruction> &code, const Map<u64, u64> &labels,
                Map<u64, u64> &variables) {
  Vec<u64> stack;
  for (u64 counter = 0; counter < code.size();) {
    const Instruction &instruction = code[counter++];
    switch (instruction.opcode) {
    case Opcode::Push:
      stack.push_back(counter);
      break;
    case Opcode::Load:
      stack.push_back(variables[instruction.operand]);
      break;
    case Opcode::Store:
      variables[instruction.operand] = stack.back();
      stack.pop_back();
      break;
    case Opcode::Mix: {
      u64 top = stack.back();
      stack.pop_back();
      stack.back() = stack.back() * 31 + (top >> 1);
      break;
    }
    case Opcode::SkipIfOdd:
      if (stack.back() % 16 == 1)
        counter = labels.at(instruction.operand);
      stack.pop_back();
      break;
    }
  }
}

int main(int argc, char **argv) {
  u64 names = problemSize(argc, argv, 50000), sum = 0;
  Random random;
  Vec<Instruction> code;
  Map<u64, u64> labels, variables;
  for (std::uint32_t line = 0; line < names * 2; ++line) {
    code.push_back({Opcode::Load, line, sparseId(random.below(names))});
    code.push_back({Opcode::SkipIfOdd, line, sparseId(~u64(line))});
    code.push_back({Opcode::Load, line, sparseId(random.below(names))});
    code.push_back({line % 3 ? Opcode::Load : Opcode::Push, line,
                    sparseId(random.below(names))});
    code.push_back({Opcode::Mix, line, 0});
    code.push_back({Opcode::Store, line, sparseId(random.below(names))});
    labels[sparseId(~u64(line))] = code.size();
  }
  for (int round = 0; round < 60; ++round)
    run(code, labels, variables);
  for (const auto &[name, value] : variables)
    sum += name * value;
  printResult(sum);
}
