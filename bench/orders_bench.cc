// Rows to tile ids and to keys of a learned curve, beside the Hilbert keys of the same rows.

#include <memory>
#include <vector>

#include "base/random.h"
#include "harness.h"
#include "lakecurve/layout/layout.h"

namespace lakecurve::bench {
namespace {

constexpr size_t kRows = 1 << 20;

// The spec's columns are filled in.
Case BesideHilbert(size_t column_count, KeySpec spec, const LayoutOptions& options = {}) {
  const auto values = std::make_shared<std::vector<int64_t>>(column_count * kRows);
  internal::Random random(1);
  for (int64_t& value : *values) value = static_cast<int64_t>(random.Below(1'000'000));
  std::vector<ColumnView> batch(column_count);
  for (size_t c = 0; c < column_count; ++c)
    batch[c] = ColumnView::Of(*values).Slice(c * kRows, kRows);
  spec.columns.resize(column_count);
  const auto keys = std::make_shared<std::vector<uint64_t>>(kRows);
  const auto scratch = std::make_shared<Scratch>();
  const auto compute = [&](const KeySpec& fitted) {
    const absl::StatusOr<Key> key = FitKey(fitted, batch, kRows, options);
    Check(key.status());
    return [key, batch, keys, scratch, values] { Check(key->Compute(batch, *scratch, *keys)); };
  };
  return {.rows = kRows,
          .ours = compute(spec),
          .baselines = {{"our hilbert order", compute({spec.columns})}}};
}

bool AddCases() {
  AddCase("learned/2",
          [] { return BesideHilbert(2, {.order = Order::kLearned, .pattern = {0, 1, 0}}); });
  AddCase("learned/8", [] {
    return BesideHilbert(8,
                         {.order = Order::kLearned, .pattern = {0, 1, 2, 0, 3, 4, 1, 5, 6, 0, 7}});
  });
  if (!HasTiles()) return true;
  AddCase("tiles/1000", [] { return BesideHilbert(3, {.order = Order::kTiles}, {1000}); });
  return AddCase("tiles/1000x8",
                 [] { return BesideHilbert(3, {.order = Order::kTiles}, {1000, 8}); });
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
