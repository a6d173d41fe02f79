// An output where there is no rename, which is whole while it is marked and has no flag.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_STORE_H_
#define LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "parquet/write/output_directory.h"

namespace lakecurve::internal {

// A run puts up a flag, then its files, whose names hold its id. To commit, it takes down the
// marker, deletes what it replaces, takes the flags down and puts the marker up.
//
// Nothing tells a killed run from a running one. So a run overtakes those whose flags were up
// before its own, and deletes their files as it commits. One that finds any later flag fails.
class OutputOnStore final : public OutputDirectory {
 public:
  OutputOnStore(std::shared_ptr<parquet::Store> store, std::string path, bool overwrite,
                std::string spill_directory);
  ~OutputOnStore() override;

  absl::StatusOr<parquet::Destination> Begin() override;
  absl::Status Commit(std::span<parquet::WrittenFile> files) override;

 private:
  // What the directory holds, by paths relative to it.
  struct Contents {
    std::map<std::string, uint64_t> own;  // With their sizes.
    std::vector<std::string> other_flags;
    std::vector<std::string> unfinished;  // The files of the runs of those flags.
    std::vector<std::string> earlier;     // The rest.
    std::vector<std::string> kept;        // Among those.
  };

  absl::StatusOr<std::vector<std::string>> FilesToKeep() override;
  absl::StatusOr<Contents> List() const;
  absl::StatusOr<Contents> ListReplaceable() const;
  absl::Status CheckUndisturbed(const Contents& contents,
                                std::span<const parquet::WrittenFile> files) const;
  absl::Status Mark() const;
  absl::Status Delete(std::vector<std::string> names) const;

  const std::string spill_directory_;
  const std::string id_;
  const std::string flag_;
  std::set<std::string> overtaken_;  // Flags.
  bool owns_files_ = false;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_STORE_H_
