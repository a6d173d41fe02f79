// A compaction job built on the core alone: plan which files to rewrite, cluster their rows, and
// see what a query then opens. The files live in memory; a real job would use its own storage.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "lakecurve/lakecurve.h"

namespace {

namespace lc = lakecurve;

const std::vector<lc::Field> kFields = {{"customer", lc::Type::kString},
                                        {"day", lc::Type::kDate32}};
const lc::KeySpec kKey = {.columns = {{"customer"}, {"day"}}};
constexpr int64_t kRowBytes = 16;
constexpr int64_t kFileRows = 1000;

struct Table {
  std::vector<std::vector<lc::Column>> data;  // Each file's columns.
  lc::TableFiles log;                         // What the table's log records of each.
};

void Check(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << status << "\n";
  std::exit(1);
}

void AddFile(const lc::ColumnView& customers, const lc::ColumnView& days, lc::DataFile file,
             Table& table) {
  table.data.push_back({lc::Column::CopyOf(customers), lc::Column::CopyOf(days)});
  file.row_count = std::ssize(days);
  file.size_bytes = file.row_count * kRowBytes;
  table.log.files.push_back(std::move(file));
  const auto bounds = lc::Statistics::FromRows(kFields, {{customers, days}}, {{days.size()}});
  Check(table.log.key_statistics.Append(bounds.value()));
}

// Rows as they arrive, in no useful order.
void Ingest(std::mt19937& random, Table& table) {
  std::vector<std::string> customers(kFileRows);
  std::vector<int32_t> days(kFileRows);  // From 2024-01-01.
  for (std::string& customer : customers) customer = "c" + std::to_string(1000 + random() % 9000);
  for (int32_t& day : days) day = 19'723 + static_cast<int32_t>(random() % 366);
  AddFile(lc::ColumnView::Of(customers), lc::ColumnView::Of(days, lc::Type::kDate32).value(), {},
          table);
}

// Moves a group's rows into new, clustered files, and leaves its old files without columns.
void Rewrite(const lc::RewriteGroup& group, const lc::DataFile& run, Table& table) {
  lc::Column customers(kFields[0].type);
  lc::Column days(kFields[1].type);
  for (const size_t f : group.files) {
    customers.Append(table.data[f][0].view());
    days.Append(table.data[f][1].view());
    table.data[f].clear();
  }
  const lc::Layout layout =
      lc::LayOut(kKey, {{customers.view(), days.view()}}, {.file_count = group.file_count}).value();
  for (size_t f = 0; f < layout.file_ends.size(); ++f) {
    const std::span<const uint32_t> rows = layout.FileRows(f);
    AddFile(customers.view().Select(rows), days.view().Select(rows), run, table);
  }
}

void Compact(Table& table) {
  static int run_count = 0;
  const lc::Plan plan =
      lc::PlanRewrites(table.log, {.target_file_bytes = kFileRows * kRowBytes, .key = kKey})
          .value();
  for (const lc::RewriteGroup& group : plan.groups) {
    Rewrite(group, {.run = std::to_string(++run_count), .clustering = plan.clustering}, table);
  }
  Table next;
  std::vector<size_t> kept;
  for (size_t f = 0; f < table.data.size(); ++f) {
    if (table.data[f].empty()) continue;
    kept.push_back(f);
    next.data.push_back(std::move(table.data[f]));
    next.log.files.push_back(table.log.files[f]);
  }
  next.log.key_statistics = table.log.key_statistics.Select(kept);
  std::cout << "rewrote " << table.data.size() - kept.size() << " files\n";
  table = std::move(next);
}

void Explain(const Table& table, const char* sql) {
  const lc::Filter filter = lc::Filter::Bind(lc::Predicate::Parse(sql).value(), kFields).value();
  std::vector<uint8_t> keep(table.data.size());
  Check(filter.MayMatch(table.log.key_statistics, keep));
  std::cout << sql << " opens " << std::ranges::count(keep, 1) << " of " << keep.size()
            << " files\n";
}

}  // namespace

int main() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same rows each time.
  Table table;
  for (const int arrivals : {64, 4, 0}) {
    for (int i = 0; i < arrivals; ++i) Ingest(random, table);
    Explain(table, "customer BETWEEN 'c4200' AND 'c4300'");
    Compact(table);
  }
  Explain(table, "day < '2024-01-05'");
  const lc::ColumnSummary days = table.log.key_statistics.At(/*column=*/1, /*container=*/0);
  std::cout << "the first file holds " << days.min << " to " << days.max << "\n";
}
