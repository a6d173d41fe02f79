#include "parquet/write/output_directory.h"

#include <utility>

#include "base/status.h"
#include "parquet/store/local_store.h"
#include "parquet/store/marks.h"
#include "parquet/store/paths.h"
#include "parquet/store/table_formats.h"

namespace lakecurve::internal {
namespace {

// Whether a run could have written it. Desktops and Hadoop leave the other two beside any file.
bool IsOurs(std::string_view entry) {
  for (std::string_view at = ParentPath(entry); !at.empty(); at = ParentPath(at)) {
    if (!IsPartitionDirectory(BaseName(at))) return false;
  }
  const std::string_view name = BaseName(entry);
  if (name.empty() || name == kMarkerName || name == ".DS_Store" || name.ends_with(".crc")) {
    return true;
  }
  if (!name.starts_with("part-") || !name.ends_with(".parquet")) return false;
  // A number, and on an object store a dash and the run's id.
  const std::string_view rest = name.substr(name.find_first_not_of("0123456789", 5));
  return rest == ".parquet" ||
         (rest[0] == '-' && rest.find_first_not_of("0123456789abcdef", 1) == 17 &&
          rest.size() == 25);
}

}  // namespace

OutputDirectory::OutputDirectory(std::shared_ptr<parquet::Store> store, std::string path,
                                 bool overwrite)
    : store_(std::move(store)),
      given_(std::move(path)),
      canonical_(store_->Canonical(given_)),
      overwrite_(overwrite) {}

void OutputDirectory::ReplaceOnly(std::span<const std::string> partitions) {
  for (const std::string& directory : partitions) replaced_.insert(HivePartition::Parse(directory));
}

absl::Status OutputDirectory::CheckApartFrom(const parquet::Store& store,
                                             const std::string& input) const {
  const std::string other = store.Canonical(input);
  const char* relation = other == canonical_            ? " is"
                         : PathHolds(canonical_, other) ? " holds"
                         : PathHolds(other, canonical_) ? " lies inside"
                                                        : nullptr;
  if (relation == nullptr) return absl::OkStatus();
  return Invalid("the output directory ", given_, relation, " the input ", input,
                 ", which is never changed; choose another");
}

absl::StatusOr<bool> OutputDirectory::Check() {
  LAKECURVE_RETURN_IF_ERROR(WithContext(
      Cat("cannot write ", given_),
      TableGuard(*store_).Check(IsLocal(*store_) ? canonical_ : WithoutTrailingSlash(given_))));
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<std::string> kept, FilesToKeep());
  return !kept.empty();
}

absl::StatusOr<std::vector<std::string>> OutputDirectory::KeptAmong(
    std::span<const std::string> entries) const {
  std::vector<std::string> kept;
  for (const std::string& entry : entries) {
    if (!IsOurs(entry)) {
      return NotEmpty(
          Cat(", and lakecurve did not write ", JoinPath(given_, entry), "; move that away first"));
    }
    if (replaced_.empty() || !entry.ends_with(".parquet")) continue;
    const HivePartition partition = HivePartition::Parse(ParentPath(entry));
    if (partition.names != replaced_.begin()->names) {
      return NotEmpty(", and is partitioned in another way, so only all of it can be replaced");
    }
    if (!replaced_.contains(partition)) kept.push_back(entry);
  }
  return kept;
}

absl::Status OutputDirectory::CheckReplaceable(bool is_ours) const {
  if (!is_ours) {
    return NotEmpty(", and is no earlier output of lakecurve, so it is never overwritten");
  }
  return overwrite_ ? absl::OkStatus() : NotEmpty("; --overwrite replaces this earlier output");
}

absl::Status OutputDirectory::NotEmpty(std::string_view reason) const {
  return absl::AlreadyExistsError(Cat("the output directory ", given_, " is not empty", reason));
}

absl::Status OutputDirectory::Disturbed() const {
  return absl::AbortedError(Cat(
      "files for ", given_, " were removed before it was finished; is another run writing it?"));
}

}  // namespace lakecurve::internal
