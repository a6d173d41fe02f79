#include "parquet/write/output_on_store.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/status.h"
#include "parquet/store/marks.h"
#include "parquet/store/paths.h"
#include "parquet/store/requests.h"

namespace lakecurve::internal {

OutputOnStore::OutputOnStore(std::shared_ptr<parquet::Store> store, std::string path,
                             bool overwrite, std::string spill_directory)
    : OutputDirectory(std::move(store), std::move(path), overwrite),
      spill_directory_(std::move(spill_directory)),
      id_(NewRunId()),
      flag_(Cat(kUnfinishedPrefix, id_)) {}

// The flag goes last, and only once the files have gone.
OutputOnStore::~OutputOnStore() {
  if (!owns_files_) return;
  const absl::StatusOr<Contents> contents = List();
  if (!contents.ok()) return;
  std::vector<std::string> files;
  for (const auto& [name, size] : contents->own) {
    if (name != flag_) files.push_back(name);
  }
  if (Delete(std::move(files)).ok()) (void)Delete({flag_});
}

absl::StatusOr<OutputOnStore::Contents> OutputOnStore::List() const {
  LAKECURVE_ASSIGN_OR_RETURN(const auto files, store_->List(given_));
  Contents contents;
  std::vector<std::string> others;
  for (const parquet::StoredFile& file : files) {
    std::string name(PathBelow(given_, file.path));
    if (name.find(id_) != std::string::npos) {
      contents.own[name] = file.size_bytes;
    } else {
      const bool is_flag = name.starts_with(kUnfinishedPrefix) && name.size() == flag_.size();
      (is_flag ? contents.other_flags : others).push_back(std::move(name));
    }
  }
  for (std::string& name : others) {
    const bool is_unfinished = std::ranges::any_of(contents.other_flags, [&](const auto& flag) {
      return name.find(flag.substr(kUnfinishedPrefix.size())) != std::string::npos;
    });
    (is_unfinished ? contents.unfinished : contents.earlier).push_back(std::move(name));
  }
  return contents;
}

absl::StatusOr<OutputOnStore::Contents> OutputOnStore::ListReplaceable() const {
  LAKECURVE_ASSIGN_OR_RETURN(Contents contents, List());
  if (contents.earlier.empty()) return contents;
  LAKECURVE_ASSIGN_OR_RETURN(const bool is_marked, IsMarked(*store_, given_));
  // A run was stopped as it replaced the earlier output, so only its flag says that this is ours.
  const bool is_torn = !is_marked && !contents.other_flags.empty();
  LAKECURVE_RETURN_IF_ERROR(CheckReplaceable(is_marked || is_torn));
  if (is_torn && !replaced_.empty()) {
    return NotEmpty(", and a run was stopped as it replaced it, so only all of it can be replaced");
  }
  LAKECURVE_ASSIGN_OR_RETURN(contents.kept, KeptAmong(contents.earlier));
  return contents;
}

absl::StatusOr<std::vector<std::string>> OutputOnStore::FilesToKeep() {
  LAKECURVE_ASSIGN_OR_RETURN(Contents contents, ListReplaceable());
  overtaken_ = {contents.other_flags.begin(), contents.other_flags.end()};
  return std::move(contents.kept);
}

absl::Status OutputOnStore::Delete(std::vector<std::string> names) const {
  for (std::string& name : names) name = JoinPath(given_, name);
  return DeleteAll(*store_, names);
}

absl::StatusOr<parquet::Destination> OutputOnStore::Begin() {
  owns_files_ = true;
  LAKECURVE_RETURN_IF_ERROR(WriteEmptyFile(*store_, JoinPath(given_, flag_), spill_directory_));
  return parquet::Destination{
      .store = store_, .directory = given_, .suffix = Cat("-", id_, ".parquet")};
}

absl::Status OutputOnStore::CheckUndisturbed(const Contents& contents,
                                             std::span<const parquet::WrittenFile> files) const {
  const auto is_there = [&](const parquet::WrittenFile& file) {
    const auto found = contents.own.find(std::string(PathBelow(given_, file.path)));
    return found != contents.own.end() && found->second == file.size_bytes;
  };
  const auto is_overtaken = [&](const std::string& flag) { return overtaken_.contains(flag); };
  const bool is_undisturbed = contents.own.contains(flag_) &&
                              contents.own.size() == files.size() + 1 &&
                              std::ranges::all_of(files, is_there) &&
                              std::ranges::all_of(contents.other_flags, is_overtaken);
  return is_undisturbed ? absl::OkStatus() : Disturbed();
}

absl::Status OutputOnStore::Mark() const {
  return WriteEmptyFile(*store_, JoinPath(given_, kMarkerName), spill_directory_);
}

absl::Status OutputOnStore::Commit(std::span<parquet::WrittenFile> files) {
  LAKECURVE_ASSIGN_OR_RETURN(Contents contents, ListReplaceable());
  LAKECURVE_RETURN_IF_ERROR(CheckUndisturbed(contents, files));
  owns_files_ = false;
  if (std::erase(contents.earlier, kMarkerName) > 0) {
    LAKECURVE_RETURN_IF_ERROR(Delete({std::string(kMarkerName)}));
    // Any run that has not shown itself by now finds no marker, and so will keep none of the files.
    LAKECURVE_ASSIGN_OR_RETURN(const Contents now, List());
    if (absl::Status status = CheckUndisturbed(now, files); !status.ok()) {
      owns_files_ = Mark().ok();
      return status;
    }
  }
  const std::set<std::string> kept(contents.kept.begin(), contents.kept.end());
  std::erase_if(contents.earlier, [&](const std::string& name) { return kept.contains(name); });
  LAKECURVE_RETURN_IF_ERROR(Delete(std::move(contents.earlier)));
  LAKECURVE_RETURN_IF_ERROR(Delete(std::move(contents.unfinished)));
  LAKECURVE_RETURN_IF_ERROR(Delete(std::move(contents.other_flags)));
  LAKECURVE_RETURN_IF_ERROR(Delete({flag_}));
  return Mark();
}

}  // namespace lakecurve::internal
