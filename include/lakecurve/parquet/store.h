// Where files live. Every call reaches bytes through a Store.
//
// A path of this machine, or an s3://, gs://, abfs:// or file:// URI, needs none from the caller.
// Implement one to use a client of your own.

#ifndef LAKECURVE_PARQUET_STORE_H_
#define LAKECURVE_PARQUET_STORE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"

namespace lakecurve::parquet {

struct StoredFile {
  std::string path;
  uint64_t size_bytes = 0;
};

// Paths separate their names by slashes, and a directory is no more than a prefix. Calls come from
// many threads at once. One that fails is not made again, so retry inside it.
class LAKECURVE_EXPORT Store {
 public:
  // Fills all of `out` from a file.
  using Reader = std::function<absl::Status(uint64_t offset, std::span<char> out)>;

  // A file that is being written. Unless it is committed, nothing of it outlasts the sink.
  class Sink {
   public:
    virtual ~Sink() = default;
    virtual absl::Status Write(std::span<const char> bytes) = 0;
    // Once this succeeds, the file is whole and durable.
    virtual absl::Status Commit() = 0;
  };

  virtual ~Store() = default;

  // The files at any depth below a directory, in any order. None if there is no such directory.
  virtual absl::StatusOr<std::vector<StoredFile>> List(const std::string& directory) = 0;

  // Nothing if there is no such file.
  virtual absl::StatusOr<std::optional<uint64_t>> Size(const std::string& path) = 0;

  virtual absl::StatusOr<Reader> Open(const StoredFile& file) = 0;

  // The bytes may wait for Commit in `spill_directory`, which is local.
  virtual absl::StatusOr<std::unique_ptr<Sink>> Create(const std::string& path,
                                                       const std::string& spill_directory) = 0;

  // Succeeds if there is no such file.
  virtual absl::Status Delete(const std::string& path) = 0;

  // One spelling for each place, without a trailing slash. The place need not exist.
  virtual std::string Canonical(const std::string& path) const;
};

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_STORE_H_
