// Posts payments to accounts, whose histories only an occasional audit touches.
#include "../containers.hpp"

struct Account {
  u64 balance;
  u64 audits, history[14];
};

int main(int argc, char **argv) {
  u64 count = problemSize(argc, argv, 500000), sum = 0;
  Random random;
  Map<u64, Account> accounts;
  for (u64 day = 0; day < 1000; ++day) {
    for (u64 payment = 0; payment < count / 80; ++payment)
      accounts[sparseId(random.below(count))].balance += day;
    Account &audited = accounts[sparseId(random.below(count))];
    audited.history[audited.audits++ % 14] = audited.balance;
    sum += audited.history[day % 14] + audited.balance;
  }
  printResult(sum);
}
