// Parses a generated CSV file of sales and builds several pivot tables.
// SMALL: 5000
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

using Row = std::vector<std::string>;

static std::string generateCsv(int rows) {
  static const Row regions = {"North", "South", "East", "West",
                              "\"Islands, outer\""};
  static const Row channels = {"web", "store", "phone", "wholesale partner"};
  std::mt19937 rng(103);
  std::string text = "region,channel,month,product,customer,amount\n";
  for (int i = 0; i < rows; ++i) {
    text += regions[rng() % regions.size()] + ",";
    text += channels[rng() % channels.size()] + ",";
    text += std::to_string(202401 + rng() % 12) + ",";
    text += "product-" + std::to_string(rng() % 250) + ",";
    text += "C" + std::to_string(rng() % 20000) + ",";
    text += rng() % 500 == 0 ? "n/a" : std::to_string(rng() % 9000);
    text += '\n';
  }
  return text;
}

class Table {
public:
  explicit Table(const std::string &text) {
    Row row;
    std::string field;
    bool quoted = false;
    for (char c : text) {
      if (c == '"') {
        quoted = !quoted;
      } else if (quoted || (c != ',' && c != '\n')) {
        field += c;
      } else {
        row.push_back(field);
        field.clear();
        if (c == '\n') {
          addRow(std::move(row));
          row.clear();
        }
      }
    }
  }

  size_t column(const std::string &name) const { return columns_.at(name); }
  const std::vector<Row> &rows() const { return rows_; }

private:
  void addRow(Row row) {
    if (!columns_.empty()) {
      rows_.push_back(std::move(row));
      return;
    }
    for (size_t i = 0; i < row.size(); ++i)
      columns_[row[i]] = i;
  }

  std::unordered_map<std::string, size_t> columns_;
  std::vector<Row> rows_;
};

struct Cell {
  std::vector<int> amounts;
  std::unordered_set<std::string> customers;
};

static void pivot(const Table &table, const std::string &down,
                  const std::string &across) {
  size_t y = table.column(down), x = table.column(across);
  size_t amount = table.column("amount"), customer = table.column("customer");
  std::map<std::string, std::map<std::string, Cell>> cells;
  long skipped = 0, medians = 0, buyers = 0;
  for (const Row &row : table.rows()) {
    try {
      int value = std::stoi(row[amount]);
      Cell &cell = cells[row[y]][row[x]];
      cell.amounts.push_back(value);
      cell.customers.insert(row[customer]);
    } catch (const std::invalid_argument &) {
      ++skipped;
    }
  }
  for (auto &[label, line] : cells) {
    for (auto &[heading, cell] : line) {
      auto middle = cell.amounts.begin() + cell.amounts.size() / 2;
      std::nth_element(cell.amounts.begin(), middle, cell.amounts.end());
      medians += *middle;
      buyers += cell.customers.size();
    }
  }
  std::printf("%s by %s: %zu lines, medians %ld, %ld buyers, %ld skipped\n",
              down.c_str(), across.c_str(), cells.size(), medians, buyers,
              skipped);
}

int main(int argc, char **argv) {
  Table table(generateCsv(argc > 1 ? std::atoi(argv[1]) : 130000));
  pivot(table, "region", "month");
  pivot(table, "product", "channel");
  pivot(table, "channel", "region");
}
