// How bytes are spread over the sorted rows.

#ifndef LAKECURVE_SRC_PARQUET_SORT_PROFILE_H_
#define LAKECURVE_SRC_PARQUET_SORT_PROFILE_H_

#include <cstdint>
#include <vector>

namespace lakecurve::internal {

// Consecutive runs of rows, each with its bytes spread evenly.
class ByteProfile {
 public:
  // Ignores a run without rows.
  void Append(uint64_t row_count, double bytes);

  uint64_t row_count() const { return row_ends_.back(); }
  double bytes() const { return byte_ends_.back(); }

  // Of the rows [begin, end).
  double Bytes(uint64_t begin, uint64_t end) const { return BytesBefore(end) - BytesBefore(begin); }
  double BytesBefore(uint64_t row) const;

  // The inverse of BytesBefore, to the nearest row.
  uint64_t RowAt(double bytes) const;

  // Of the rows [begin, end), counted from `begin`.
  ByteProfile Slice(uint64_t begin, uint64_t end) const;

  // Scaled run by run to the bytes of `measured`, which covers the same rows.
  ByteProfile ScaledTo(const ByteProfile& measured) const;

 private:
  std::vector<uint64_t> row_ends_ = {0};
  std::vector<double> byte_ends_ = {0};
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_SORT_PROFILE_H_
