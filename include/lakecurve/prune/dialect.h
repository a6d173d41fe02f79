// What engines make of the same SQL. Where nothing is said, a container is kept if any of them
// would find a match; docs/pruning.md lists the differences.

#ifndef LAKECURVE_PRUNE_DIALECT_H_
#define LAKECURVE_PRUNE_DIALECT_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lakecurve/base/export.h"

namespace lakecurve {

enum class Dialect : uint8_t { kAny, kDuckDb, kSpark, kTrino, kPostgres };

// "any", "duckdb", "spark", "trino" or "postgres", in any letter case.
LAKECURVE_EXPORT absl::StatusOr<Dialect> ParseDialect(std::string_view name);

// "UTC", an offset such as "-06:00", or a name such as "Europe/Oslo". For a name, and nowhere else
// in the core, a file is read: the system's description of that zone.
LAKECURVE_EXPORT absl::StatusOr<absl::TimeZone> ParseTimeZone(std::string_view name);

}  // namespace lakecurve

#endif  // LAKECURVE_PRUNE_DIALECT_H_
