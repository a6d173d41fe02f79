// Writes sorted rows as files, several at once.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_FILES_H_
#define LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_FILES_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/layout/layout.h"
#include "lakecurve/parquet/rewrite.h"
#include "parquet/run/job.h"
#include "parquet/sort/sorted_stream.h"
#include "parquet/store/requests.h"
#include "parquet/write/file_format.h"

namespace lakecurve::internal {

struct WritePass {
  const FileFormat& format;
  BucketedTable table;
  size_t lanes;            // Files written at once.
  size_t buckets_at_once;  // In each lane.
  Job& job;
};

// The size that each run of `row_count` rows would have as a file. Writes nothing.
absl::StatusOr<std::vector<uint64_t>> MeasureFiles(const WritePass& pass,
                                                   std::span<const uint64_t> begins,
                                                   uint64_t row_count);

// Where rows wait that do not fit in memory, and files until they go up.
std::string SpillDirectory(const parquet::Resources& resources,
                           const parquet::Destination& destination);

// Removes the files that it wrote, unless they are kept.
class OutputFiles {
 public:
  // REQUIRES: destination.store is set.
  OutputFiles(const parquet::Destination& destination, const parquet::Resources& resources)
      : destination_(destination), resources_(resources) {}
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles() { (void)Remove(); }

  // Makes the directory, on a disk.
  absl::Status Prepare() const;

  // Replaces the files of an earlier call. Cuts with the one file end 0 give a file without rows.
  absl::StatusOr<std::vector<parquet::WrittenFile>> Write(const WritePass& pass,
                                                          const CutPositions& cuts);

  // Writes again only the files that `cuts` change. REQUIRES: the last call wrote as many files, of
  // the same rows in the same format.
  absl::StatusOr<std::vector<parquet::WrittenFile>> Mend(const WritePass& pass,
                                                         const CutPositions& cuts);

  void Keep() { created_.clear(); }

 private:
  absl::Status WriteFiles(const WritePass& pass, std::span<const size_t> files);
  absl::StatusOr<parquet::WrittenFile> WriteFile(const WritePass& pass, size_t file,
                                                 uint64_t horizon, SortedStream& rows,
                                                 Requests& commits);
  absl::Status Remove();

  const parquet::Destination& destination_;
  const parquet::Resources& resources_;
  CutPositions cuts_;  // Those of files_.
  std::vector<parquet::WrittenFile> files_;
  std::mutex mutex_;
  std::vector<std::string> created_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_FILES_H_
