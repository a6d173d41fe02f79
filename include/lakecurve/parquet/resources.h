// What a long call may use, and how its caller watches and stops it.

#ifndef LAKECURVE_PARQUET_RESOURCES_H_
#define LAKECURVE_PARQUET_RESOURCES_H_

#include <cstdint>
#include <string>

#include "lakecurve/simulate/table.h"

namespace lakecurve::parquet {

struct Resources {
  // For rows and the work on them. The program's code and the inputs' footers come on top.
  uint64_t memory_bytes = uint64_t{1} << 30;
  int threads = 0;  // 0 for one a CPU. At most 1024. Fewer run if memory is short.

  // A local directory for rows that do not fit in memory. They go to a file without a name, which
  // vanishes with the process. By default: beside a local output, else the system's directory.
  std::string spill_directory;

  ProgressCallback progress;  // Called at the start, then about ten times a second.
};

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_RESOURCES_H_
