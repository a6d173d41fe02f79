// The small local files that commands read and write: queries, stored keys and reports.

#ifndef LAKECURVE_SRC_CLI_FILES_H_
#define LAKECURVE_SRC_CLI_FILES_H_

#include <sys/types.h>

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace lakecurve::cli {

// Reads standard input if `path` is "-". Refuses more than 256 MB.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// Replaces the file whole or not at all. Refuses to replace a Parquet file, which a forgotten
// argument (`--html *.parquet`) would otherwise destroy. A file that exists keeps its permissions,
// and a new one gets `mode`, less the umask.
absl::Status WriteFile(const std::string& path, std::string_view contents, mode_t mode = 0666);

// Whether writing `path` would change the file or directory `other`, by whatever links. "-" is
// standard input.
bool IsAtOrBelow(const std::string& path, const std::string& other);

// Fails if WriteFile is sure to, so that a command can say so before it starts long work.
absl::Status CheckWritable(const std::string& path);

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_FILES_H_
