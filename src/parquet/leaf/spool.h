// Temporary files for what a reader or a writer cannot hold. Like those, they throw on failure.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_SPOOL_H_
#define LAKECURVE_SRC_PARQUET_LEAF_SPOOL_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "parquet/leaf/leaf.h"
#include "parquet/leaf/leaf_reader.h"
#include "parquet/store/local_file.h"

namespace lakecurve::internal {

// Made by the first Append. For one thread at a time.
class SpoolFile {
 public:
  // An empty `directory` is the system's.
  explicit SpoolFile(std::string directory) : directory_(std::move(directory)) {}

  void Append(std::span<const char> bytes);
  // REQUIRES: the bytes lie within size().
  void Read(uint64_t offset, std::span<char> out) const;

  uint64_t size() const { return size_; }

 private:
  std::string directory_;
  std::optional<LocalFile> file_;
  uint64_t size_ = 0;
};

// A queue of one leaf's rows. Reading holds those of one Append. Many may share a file.
class LeafSpool final : public LeafReader {
 public:
  explicit LeafSpool(SpoolFile& file) : file_(file) {}

  void Append(const LeafRows& rows, Bytes& scratch);

  size_t Read(size_t max_rows, size_t max_bytes, LeafBuffer& out) override;

 private:
  struct Run {
    uint64_t offset;
    size_t packed_bytes;
    uint32_t row_count;
    bool has_depths;
  };

  SpoolFile& file_;
  std::vector<Run> runs_;
  size_t next_run_ = 0;
  Bytes packed_;
  LeafRows unread_;  // In packed_.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_SPOOL_H_
