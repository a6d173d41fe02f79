// Made-up columns, laid out as Arrow holds them.

#ifndef LAKECURVE_BENCH_COLUMNS_H_
#define LAKECURVE_BENCH_COLUMNS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "lakecurve/column/view.h"

namespace lakecurve::bench {

inline std::string Letters(internal::Random& random, size_t least, size_t most) {
  std::string text(least + random.Below(most - least + 1), 0);
  for (char& letter : text) letter = static_cast<char>('a' + random.Below(26));
  return text;
}

struct Strings {
  template <typename Next>
  Strings(size_t count, Next next) {
    while (offsets.size() <= count)
      offsets.push_back(static_cast<int32_t>((bytes += next()).size()));
  }

  std::string_view operator[](size_t row) const {
    return {bytes.data() + offsets[row], bytes.data() + offsets[row + 1]};
  }
  ColumnView view() const {
    return ColumnView::Offsets(Type::kString, offsets.data(), bytes.data(), offsets.size() - 1);
  }

  std::vector<int32_t> offsets = {0};
  std::string bytes;
};

template <typename T>
struct Numbers {
  template <typename Next>
  Numbers(size_t count, Next next) : values(count) {
    for (T& value : values) value = static_cast<T>(next());
  }

  T operator[](size_t row) const { return values[row]; }
  ColumnView view() const { return ColumnView::Of(values); }

  std::vector<T> values;
};

}  // namespace lakecurve::bench

#endif  // LAKECURVE_BENCH_COLUMNS_H_
