// Without a profile, the nest of three loops looks hottest, and it uses whole
// records. In truth it hardly runs, and the time goes into a sweep of one
// field. With a profile, that field gets an array of its own.
//
// Usage: audit ACCOUNTS DAYS AUDITS

#include <memopt/collections.hpp>

#include <cstdio>
#include <cstdlib>

namespace {
struct Account {
  unsigned long balance, owner, branch, opened, limit, rate, fees, flags;
};
} // namespace

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  unsigned long count = std::strtoul(argv[1], nullptr, 10);
  unsigned long days = std::strtoul(argv[2], nullptr, 10);
  unsigned long audits = std::strtoul(argv[3], nullptr, 10);

  memopt::vector<Account> accounts;
  for (unsigned long i = 0; i < count; ++i)
    accounts.push_back({i, i * 3, i % 97, i / 5, i * 7, i % 11, i % 13, i & 7});

  unsigned long total = 0;
  for (unsigned long day = 0; day < days; ++day)
    for (const Account &account : accounts)
      total += account.balance ^ day;

  for (unsigned long year = 0; year < audits; ++year)
    for (unsigned long month = 0; month < audits; ++month)
      for (unsigned long sample = 0; sample < audits; ++sample) {
        const Account &account = accounts[total % count];
        total += account.balance + account.owner + account.branch +
                 account.opened + account.limit + account.rate + account.fees +
                 account.flags;
      }
  std::printf("%lu\n", total);
}
