// The disks of this machine, which unlike other stores have directories, links and renaming.

#ifndef LAKECURVE_SRC_PARQUET_STORE_LOCAL_STORE_H_
#define LAKECURVE_SRC_PARQUET_STORE_LOCAL_STORE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "arrow/filesystem/type_fwd.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

// Never replaces a file, and makes no directory. A file can be seen while it is written.
LAKECURVE_EXPORT const std::shared_ptr<parquet::Store>& LocalStore();

inline bool IsLocal(const parquet::Store& store) { return &store == LocalStore().get(); }

// For what only a disk can do.
arrow::fs::FileSystem& Disk();

// The files and directories in a local directory, by path.
absl::StatusOr<std::vector<arrow::fs::FileInfo>> ListDisk(const std::string& directory,
                                                          bool recursive = false);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_LOCAL_STORE_H_
