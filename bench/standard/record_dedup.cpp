// Merges customer records that share an email or a phone, and lists the largest
// groups in the order of their hash table.
#include <cctype>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

using RecordId = uint64_t;

struct Record {
  RecordId id;
  std::string email;
  uint64_t phone;
  int city;
};

class DisjointSets {
public:
  void add(RecordId id) {
    parent_[id] = id;
    size_[id] = 1;
  }

  RecordId find(RecordId id) {
    RecordId root = id;
    while (parent_.at(root) != root)
      root = parent_.at(root);
    while (id != root) {
      RecordId next = parent_[id];
      parent_[id] = root;
      id = next;
    }
    return root;
  }

  bool unite(RecordId a, RecordId b) {
    a = find(a);
    b = find(b);
    if (a == b)
      return false;
    if (size_[a] < size_[b])
      std::swap(a, b);
    parent_[b] = a;
    size_[a] += size_[b];
    return true;
  }

private:
  std::unordered_map<RecordId, RecordId> parent_;
  std::unordered_map<RecordId, int> size_;
};

struct Customer {
  std::set<std::string> emails;
  std::set<int> cities;
  int records = 0;
};

static std::string normalize(std::string email) {
  for (char &c : email)
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return email;
}

static std::vector<Record> generate(int count) {
  static const char *const domains[] = {"@mail.example", "@Work.example",
                                        "@HOME.example"};
  std::mt19937_64 rng(110);
  std::vector<Record> records;
  for (int i = 0; i < count; ++i) {
    uint64_t person = rng() % (count / 4 + 1);
    Record record;
    record.id = rng() << 24 | static_cast<uint64_t>(i);
    record.email = "Customer" + std::to_string(person) + domains[rng() % 3];
    record.phone = 4400000000ull + person * 17 + rng() % 2;
    record.city = static_cast<int>((person + rng() % 3) % 900);
    records.push_back(std::move(record));
  }
  return records;
}

static int link(const std::vector<Record> &records, DisjointSets &sets) {
  std::unordered_map<std::string, RecordId> byEmail;
  std::unordered_map<uint64_t, RecordId> byPhone;
  int merges = 0;
  for (const Record &record : records) {
    sets.add(record.id);
    RecordId sameEmail =
        byEmail.emplace(normalize(record.email), record.id).first->second;
    RecordId samePhone = byPhone.emplace(record.phone, record.id).first->second;
    merges += sets.unite(sameEmail, record.id);
    merges += sets.unite(samePhone, record.id);
  }
  return merges;
}

int main(int argc, char **argv) {
  int count = argc > 1 ? std::atoi(argv[1]) : 150000;
  std::vector<Record> records = generate(count);
  DisjointSets sets;
  int merges = link(records, sets);

  std::unordered_map<RecordId, Customer> customers;
  for (const Record &record : records) {
    Customer &customer = customers[sets.find(record.id)];
    customer.emails.insert(normalize(record.email));
    customer.cities.insert(record.city);
    ++customer.records;
  }

  size_t emails = 0, movers = 0;
  for (const auto &[root, customer] : customers) {
    emails += customer.emails.size();
    movers += customer.cities.size() > 1;
    if (customer.records >= 13)
      std::printf("%s: %d records\n", customer.emails.begin()->c_str(),
                  customer.records);
  }
  std::printf("%d merges, %zu customers, %zu emails, %zu in several cities\n",
              merges, customers.size(), emails, movers);
}
