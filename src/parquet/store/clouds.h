// Arrow's filesystems for S3, Google Cloud Storage and Azure, configured by each cloud's usual
// environment variables. Arrow and the clouds' own libraries sign requests and retry them.

#ifndef LAKECURVE_SRC_PARQUET_STORE_CLOUDS_H_
#define LAKECURVE_SRC_PARQUET_STORE_CLOUDS_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "arrow/filesystem/type_fwd.h"

namespace lakecurve::internal {

// A bucket or a container, or all of an Azure account.
struct CloudBucket {
  std::shared_ptr<arrow::fs::FileSystem> filesystem;
  std::string root;      // The bucket's path on the filesystem.
  std::string identity;  // With a path on the filesystem, it tells one object from all others.
  // Whether an empty object can be seen from the start of an upload.
  bool shows_uploads = false;
};

// `scheme` is in lower case, and `query` holds the options of Arrow's URIs. What no message may
// show is added to `secrets`, even on failure.
absl::StatusOr<CloudBucket> OpenBucket(std::string_view scheme, std::string_view authority,
                                       std::string_view query, std::vector<std::string>& secrets);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_CLOUDS_H_
