#include "parquet/store/paths.h"

#include "base/status.h"

namespace lakecurve::internal {

std::string JoinPath(std::string_view directory, std::string_view name) {
  const bool needs_slash = !directory.empty() && !name.empty() && !directory.ends_with('/');
  return Cat(directory, needs_slash ? "/" : "", name);
}

std::string_view ParentPath(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos || path == "/" || path.substr(0, slash).ends_with(":/")) {
    return {};
  }
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool PathHolds(std::string_view outer, std::string_view inner) {
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

std::string_view PathBelow(std::string_view directory, std::string_view path) {
  return path.substr(directory.size() + (directory.empty() || directory.ends_with('/') ? 0 : 1));
}

std::string WithoutTrailingSlash(std::string path) {
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

bool IsPartitionDirectory(std::string_view name) {
  const size_t equals = name.find('=');
  return equals != 0 && equals != std::string_view::npos;
}

}  // namespace lakecurve::internal
