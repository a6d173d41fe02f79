#include "parquet/store/locate.h"

#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "arrow/util/uri.h"
#include "base/status.h"
#include "parquet/store/cloud_store.h"
#include "parquet/store/local_store.h"
#include "parquet/store/paths.h"

namespace lakecurve::internal {
namespace {

// Empty for a plain path.
std::string_view SchemeOf(std::string_view path) {
  const std::string_view scheme = path.substr(0, path.find(":/"));
  return scheme.size() < path.size() && arrow::util::IsValidUriScheme(scheme) ? scheme : "";
}

bool IsLocalScheme(std::string_view scheme) {
  return scheme.empty() || absl::EqualsIgnoreCase(ToAbsl(scheme), "file");
}

absl::StatusOr<std::string> LocalPath(std::string_view path) {
  if (path.starts_with("~/")) {
    return Invalid("the ~ of ", path, " was not expanded; spell out the home directory");
  }
  if (SchemeOf(path).empty()) return std::string(path);
  std::string_view rest = path.substr(path.find('/'));
  if (rest.starts_with("//localhost/")) rest.remove_prefix(sizeof("//localhost") - 1);
  if (rest.starts_with("///")) rest.remove_prefix(2);
  if (rest.starts_with("//")) return Invalid("a file:// URI names a host; write file:///PATH");
  return arrow::util::UriUnescape(rest);
}

}  // namespace

absl::StatusOr<Located> Locate(std::span<const std::string> paths,
                               std::shared_ptr<parquet::Store> store) {
  if (store != nullptr) return Located{std::move(store), {paths.begin(), paths.end()}};
  const auto cloud = std::make_shared<CloudStore>();
  Located located;
  for (const std::string& path : paths) {
    const std::string_view scheme = SchemeOf(path);
    const bool is_local = IsLocalScheme(scheme);
    if (!is_local && !path.starts_with(Cat(scheme, "://"))) {  // As Python's pathlib leaves it.
      return Invalid("a URI starts with ", scheme, ":/, and needs two slashes there");
    }
    const std::shared_ptr<parquet::Store> found = is_local ? LocalStore() : cloud;
    if (located.store != nullptr && located.store != found) {
      return Invalid("some paths are local and some on an object store; give only one kind");
    }
    located.store = found;
    LAKECURVE_ASSIGN_OR_RETURN(located.paths.emplace_back(),
                               is_local ? LocalPath(path) : cloud->Add(path));
  }
  return located;
}

std::optional<std::string> AsLocalPath(std::string_view path) {
  if (!IsLocalScheme(SchemeOf(path))) return std::nullopt;
  absl::StatusOr<std::string> local = LocalPath(path);
  return local.ok() ? std::optional(*std::move(local)) : std::nullopt;
}

}  // namespace lakecurve::internal

namespace lakecurve::parquet {

std::string Store::Canonical(const std::string& path) const {
  return internal::WithoutTrailingSlash(path);
}

}  // namespace lakecurve::parquet
