// Cuts a table that is larger than memory, or spread over workers, in the order of layout.h.
//
// Cuts taken from a sample alone stray too far in size. So the sample only proposes edges; one pass
// over the key columns counts the rows between them; and the cuts are chosen from exact counts.
//
//   Sample sample({.max_rows = SampleRowsFor(spec.order, options)});   // Pass 1: Add, Merge.
//   SampledRows rows = sample.Rows();
//   auto key = FitKey(spec, ViewsOf(rows.columns), sample.rows_seen(), options);
//   auto edges = Edges::FromSample(*key, rows, sample.rows_seen(), options);
//   std::vector<uint64_t> counts(edges->range_count());
//   edges->Count(batch, first_row_id, scratch, counts);                // Pass 2.
//
// A host that shuffles rows to files then calls Cuts::Choose and Cuts::Assign. A host that sorts
// runs of ranges one after another (Edges::Locate, SortRows) calls ChooseCutPositions and cuts its
// sorted stream, which can give exactly equal files.
//
// A row must have the same id in every pass; see Sample::Add.

#ifndef LAKECURVE_LAYOUT_CUTS_H_
#define LAKECURVE_LAYOUT_CUTS_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"
#include "lakecurve/key/key.h"
#include "lakecurve/layout/layout.h"
#include "lakecurve/rank/sample.h"

namespace lakecurve {
namespace internal {
struct EdgesState;
struct CutsState;
}  // namespace internal

// Where a pass gets its rows' keys. Given a Scratch, it computes them. A host that has them already
// saves that work by giving them instead: from Key::Compute, or from Key::ComputeBytes if they have
// over 64 bits. The batch is needed either way, for rows whose key equals an edge's.
using KeySource = std::variant<std::reference_wrapper<Scratch>, std::span<const uint64_t>,
                               std::span<const uint8_t>>;

// Places where a file might end. They split the sorted table into ranges of similar size, numbered
// in order. An edge is a key and, where that is not enough, real values and a row id, so ranges
// stay small even if all rows are equal. Immutable and cheap to copy; threads may share one.
class LAKECURVE_EXPORT Edges {
 public:
  // Makes about 32 ranges a file, 16 a row group or `min_range_count`, whichever is most, but no
  // more than the sample has rows. `table_rows` may be an estimate.
  static absl::StatusOr<Edges> FromSample(
      const Key& key, const SampledRows& sample, uint64_t table_rows, const LayoutOptions& options,
      size_t min_range_count = 1024,
      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  const Key& key() const;
  size_t range_count() const;  // At least 1.

  // Writes each row's range. The rows have the ids first_row_id, first_row_id + 1, and so on.
  // Allocates only for keys of over 16 KB.
  absl::Status Locate(Batch batch, uint64_t first_row_id, KeySource keys,
                      std::span<uint32_t> ranges) const;
  // The same with one id a row, for hosts whose rows have no fixed order.
  absl::Status Locate(Batch batch, std::span<const uint64_t> row_ids, KeySource keys,
                      std::span<uint32_t> ranges) const;

  // Adds each row to its range's entry of `counts`. Give each thread or worker its own counts, and
  // merge them by adding.
  absl::Status Count(Batch batch, uint64_t first_row_id, KeySource keys,
                     std::span<uint64_t> counts) const;

  // For sending to workers. The bytes include the key, and hold real values.
  std::string Serialize() const;
  static absl::StatusOr<Edges> Parse(std::string_view bytes);

 private:
  friend struct internal::EdgesState;

  explicit Edges(std::shared_ptr<const internal::EdgesState> state) : state_(std::move(state)) {}

  std::shared_ptr<const internal::EdgesState> state_;
};

// Chooses cuts from the whole table's `counts`. They always meet `options`, and so may fall inside
// a range. The options may differ from those that the edges were made for, though tiles then lose
// their advantage. Given `range_bytes`, one total a range, it evens out the files' bytes instead of
// their rows.
LAKECURVE_EXPORT absl::StatusOr<CutPositions> ChooseCutPositions(
    const Edges& edges, std::span<const uint64_t> counts, const LayoutOptions& options,
    std::span<const uint64_t> range_bytes = {});

// Cuts that fall only on edges, so that a row's file follows from the row alone. Immutable and
// cheap to copy; threads may share one.
class LAKECURVE_EXPORT Cuts {
 public:
  // Where no edges meet `options`, as with a tolerance of 0, takes those nearest to equal cuts.
  // There are fewer files than asked for only if fewer ranges hold rows.
  static absl::StatusOr<Cuts> Choose(const Edges& edges, std::span<const uint64_t> counts,
                                     const LayoutOptions& options);

  const Key& key() const;
  // Gives the number of files and row groups, and the exact size of each.
  const CutPositions& positions() const;

  // Writes each row's file and, unless `row_groups` is empty, its row group. Both are numbered from
  // 0 across the table. Ids and allocation are as for Edges::Locate.
  absl::Status Assign(Batch batch, uint64_t first_row_id, KeySource keys, std::span<uint32_t> files,
                      std::span<uint32_t> row_groups = {}) const;
  absl::Status Assign(Batch batch, std::span<const uint64_t> row_ids, KeySource keys,
                      std::span<uint32_t> files, std::span<uint32_t> row_groups = {}) const;

  // For sending to workers. The bytes include the key, and hold real values.
  std::string Serialize() const;
  static absl::StatusOr<Cuts> Parse(std::string_view bytes);

 private:
  explicit Cuts(std::shared_ptr<const internal::CutsState> state) : state_(std::move(state)) {}

  std::shared_ptr<const internal::CutsState> state_;
};

}  // namespace lakecurve

#endif  // LAKECURVE_LAYOUT_CUTS_H_
