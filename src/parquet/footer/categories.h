// The categories of a column that Arrow knows as a dictionary. pyarrow and pandas learn them, their
// order and those that no row uses from Parquet's dictionary pages, so a rewrite must carry them.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_CATEGORIES_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_CATEGORIES_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace lakecurve::internal {

class Categories {
 public:
  // Past this they are forgotten: such a column is text that happens to have a dictionary.
  static constexpr size_t kMaxBytes = 16 << 20;

  // Adds one file's or one batch's categories, in their order.
  void AddList(std::span<const std::string_view> list);
  // Adds a value that may be in no list.
  void AddValue(std::string_view value);

  const std::vector<std::string>& values() const { return values_; }
  size_t bytes() const { return bytes_; }  // As a dictionary page.
  bool is_known() const { return bytes_ <= kMaxBytes; }
  // Whether values() is one of the lists, and the others agree with it.
  bool has_one_order() const { return is_known() && has_one_order_; }

 private:
  std::vector<std::string> values_;
  absl::flat_hash_set<std::string> seen_;
  std::vector<std::vector<std::string>> lists_;  // Those that no other holds.
  size_t bytes_ = 0;
  bool has_one_order_ = true;
};

struct CategoryColumn {
  // Readers join the dictionaries that they meet, so a long list without an order is written only
  // once. Any part of the files still holds all the categories that it uses.
  bool is_for_every_row_group() const;

  Categories categories;
  bool is_ordered = false;  // To some file.
};

using CategoryColumns = std::map<int, CategoryColumn>;  // By leaf.

// Leaves those that are for every row group.
void DropLongLists(CategoryColumns& columns);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_CATEGORIES_H_
