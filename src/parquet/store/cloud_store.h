// Objects by their URIs, in any number of buckets.

#ifndef LAKECURVE_SRC_PARQUET_STORE_CLOUD_STORE_H_
#define LAKECURVE_SRC_PARQUET_STORE_CLOUD_STORE_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/store.h"
#include "parquet/store/clouds.h"

namespace lakecurve::internal {

class CloudStore final : public parquet::Store {
 public:
  // Opens the bucket of scheme://authority/key?options, where the key stands for itself, without
  // escapes. Gives the object's path here, which is the URI without its credentials and options.
  // Call it before the store is shared.
  absl::StatusOr<std::string> Add(std::string_view uri);

  absl::StatusOr<std::vector<parquet::StoredFile>> List(const std::string& directory) override;
  absl::StatusOr<std::optional<uint64_t>> Size(const std::string& path) override;
  absl::StatusOr<Reader> Open(const parquet::StoredFile& file) override;
  absl::StatusOr<std::unique_ptr<Sink>> Create(const std::string& path,
                                               const std::string& spill_directory) override;
  absl::Status Delete(const std::string& path) override;
  std::string Canonical(const std::string& path) const override;

 private:
  struct Place {
    const CloudBucket& bucket;
    std::string path;  // On its filesystem.
  };

  // REQUIRES: Add has given a path in the same bucket.
  Place Find(const std::string& path) const;
  absl::Status Failure(std::string_view verb, std::string_view path,
                       const absl::Status& status) const;

  std::map<std::string, CloudBucket> buckets_;  // By scheme://authority.
  std::vector<std::string> secrets_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_CLOUD_STORE_H_
