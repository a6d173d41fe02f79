#include "parquet/input/file_source.h"

#include <algorithm>
#include <mutex>

#include "absl/numeric/int128.h"
#include "base/status.h"
#include "parquet/footer/arrow_schema.h"
#include "parquet/footer/footer_keys.h"
#include "parquet/input/open.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

// Splits are large enough to fill batches, and few enough that no footer is parsed too often.
constexpr uint64_t kMinSplitRows = 1 << 16;
constexpr uint64_t kMinSplitBytes = 8 << 20;
constexpr size_t kMaxSplitsPerFile = 64;

absl::Status CheckRowCounts(const pq::FileMetaData& footer) {
  absl::int128 total = 0;
  for (int index = 0; index < footer.num_row_groups(); ++index) {
    const auto row_group = footer.RowGroup(index);
    const int64_t rows = row_group->num_rows();
    if (rows < 0) return Invalid("the footer is damaged: it gives a negative row count");
    total += rows;
    for (int i = 0; i < footer.num_columns(); ++i) {
      const pq::ColumnDescriptor& leaf = *footer.schema()->Column(i);
      const int64_t values = row_group->ColumnChunk(i)->num_values();
      if (leaf.max_repetition_level() > 0 || values == rows) continue;
      return Invalid("the footer is damaged: a row group has ", rows, " rows, but ", values,
                     " of column ", LeafName(leaf));
    }
  }
  if (total == footer.num_rows()) return absl::OkStatus();
  return Invalid("the footer is damaged: it says ", footer.num_rows(),
                 " rows, but its row groups hold ", static_cast<int64_t>(total));
}

class Surveyor {
 public:
  explicit Surveyor(const parquet::Input& input)
      : input_(input), kind_of_file_(input.files().size()) {}

  absl::Status Add(size_t file) {
    LAKECURVE_ASSIGN_OR_RETURN(const auto reader, OpenParquet(input_, file));
    return WithContext(input_.files()[file].path,
                       Catching([&] { return AddFooter(file, *reader->metadata()); }));
  }

  Survey Finish() && {
    std::vector<FileKind> kinds;
    std::vector<size_t> numbers;
    for (size_t file = 0; FileKind* kind : kind_of_file_) {
      if (kind->first_file == file) {
        kind->path = input_.files()[file].path;
        kind->arrow_fields = StoredArrowFields(*kind);
        kinds.push_back(*kind);
      }
      numbers.push_back(kind->first_file == file ? kinds.size() - 1 : numbers[kind->first_file]);
      ++file;
    }
    std::ranges::sort(row_groups_, {},
                      [](const RowGroupInfo& info) { return std::pair(info.file, info.index); });
    Survey survey{TableSchema(kinds), std::move(kinds), std::move(row_groups_), std::move(numbers)};
    for (const auto& [name, leaf] : leaves_) {
      if (leaf.has_bloom_filter) survey.bloom_leaves.insert(name);
      if (leaf.codec_bytes.empty()) continue;
      survey.codecs[name] = std::ranges::max_element(leaf.codec_bytes, {}, [](const auto& entry) {
                              return entry.second;
                            })->first;
    }
    return survey;
  }

 private:
  struct Leaf {
    std::map<pq::Compression::type, uint64_t> codec_bytes;
    bool has_bloom_filter = false;
  };

  absl::Status AddFooter(size_t file, const pq::FileMetaData& footer) {
    if (footer.is_encryption_algorithm_set()) return Invalid("encrypted files are not supported");
    LAKECURVE_RETURN_IF_ERROR(CheckRowCounts(footer));
    const std::lock_guard lock(mutex_);
    AddKind(file, footer);
    std::vector<Leaf*> leaves;
    leaves.reserve(footer.num_columns());
    for (int i = 0; i < footer.num_columns(); ++i) {
      leaves.push_back(&leaves_[MatchingPath(*footer.schema()->Column(i))]);
    }
    for (int index = 0; index < footer.num_row_groups(); ++index) {
      const auto row_group = footer.RowGroup(index);
      RowGroupInfo info{static_cast<uint32_t>(file), index,
                        static_cast<uint64_t>(row_group->num_rows())};
      for (int i = 0; i < footer.num_columns(); ++i) {
        const auto chunk = row_group->ColumnChunk(i);
        if (!chunk->file_path().empty()) return Invalid("its columns are stored in other files");
        leaves[i]->codec_bytes[chunk->compression()] += chunk->total_compressed_size();
        leaves[i]->has_bloom_filter |= chunk->bloom_filter_offset().value_or(0) > 0;
        if (i == 0) info.first_page_offset = chunk->data_page_offset();
        info.compressed_bytes += chunk->total_compressed_size();
        info.uncompressed_bytes += chunk->total_uncompressed_size();
        info.page_bytes += std::min<uint64_t>(2 * chunk->total_uncompressed_size(), 3 << 20);
      }
      if (info.row_count > 0) row_groups_.push_back(info);
    }
    return absl::OkStatus();
  }

  void AddKind(size_t file, const pq::FileMetaData& footer) {
    const auto known = std::ranges::find_if(
        schemas_, [&](const auto& schema) { return schema->Equals(*footer.schema()); });
    const size_t number = known - schemas_.begin();
    if (known == schemas_.end()) {
      schemas_.push_back(std::make_shared<pq::SchemaDescriptor>());
      schemas_.back()->Init(footer.schema()->schema_root());
    }
    const FooterKeys keys = FooterKeysOf(footer.key_value_metadata().get());
    FileKind& kind = kinds_.try_emplace({number, keys}, FileKind{file, "", schemas_[number], keys})
                         .first->second;
    kind.first_file = std::min(kind.first_file, file);
    kind_of_file_[file] = &kind;
  }

  const parquet::Input& input_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<pq::SchemaDescriptor>> schemas_;
  std::map<std::pair<size_t, FooterKeys>, FileKind> kinds_;
  std::vector<FileKind*> kind_of_file_;
  std::vector<RowGroupInfo> row_groups_;
  std::map<std::string, Leaf> leaves_;
};

}  // namespace

absl::StatusOr<Survey> SurveyFiles(const parquet::Input& input, Job& job) {
  job.StartStage("reading footers", 0);
  Surveyor surveyor(input);
  LAKECURVE_RETURN_IF_ERROR(
      job.ForEach(input.files().size(), kMaxOpenFiles,
                  [&](size_t file, size_t /*lane*/) { return surveyor.Add(file); }));
  return std::move(surveyor).Finish();
}

FileSource::FileSource(const parquet::Input& input, const Survey& survey,
                       std::span<const RowGroupInfo> row_groups)
    : input_(input), survey_(survey), row_groups_(row_groups) {
  std::map<uint32_t, size_t> groups_in_file;
  for (const RowGroupInfo& info : row_groups) ++groups_in_file[info.file];
  RowGroupInfo split;
  for (size_t i = 0, begin = 0; i < row_groups.size(); ++i) {
    const RowGroupInfo& info = row_groups[i];
    row_count_ += info.row_count;
    scan_bytes_ = std::max(scan_bytes_, info.page_bytes);
    split.row_count += info.row_count;
    split.uncompressed_bytes += info.uncompressed_bytes;
    const bool is_full =
        (split.row_count >= kMinSplitRows || split.uncompressed_bytes >= kMinSplitBytes) &&
        (i + 1 - begin) * kMaxSplitsPerFile >= groups_in_file[info.file];
    if (is_full || i + 1 == row_groups.size()) {
      begin = i + 1;
      split_ends_.push_back(begin);
      split = {};
    }
  }
}

std::span<const RowGroupInfo> FileSource::RowGroupsOf(size_t split) const {
  return row_groups_.first(split_ends_[split]).subspan(split == 0 ? 0 : split_ends_[split - 1]);
}

absl::Status FileSource::Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const {
  for (std::span<const RowGroupInfo> left = RowGroupsOf(split); !left.empty();) {
    const size_t count =
        std::ranges::upper_bound(left, left.front().file, {}, &RowGroupInfo::file) - left.begin();
    LAKECURVE_RETURN_IF_ERROR(ScanFile(left.first(count), leaves, out));
    left = left.subspan(count);
  }
  return absl::OkStatus();
}

absl::Status FileSource::ScanFile(std::span<const RowGroupInfo> row_groups,
                                  std::span<const int> leaves, BatchFiller& out) const {
  const std::string& path = input_.files()[row_groups.front().file].path;
  LAKECURVE_ASSIGN_OR_RETURN(const auto reader, OpenParquet(input_, row_groups.front().file));
  const pq::FileMetaData& footer = *reader->metadata();
  const absl::StatusOr<std::vector<int>> columns = survey_.schema.Locate(*footer.schema(), leaves);
  LAKECURVE_RETURN_IF_ERROR(WithContext(path, columns.status()));
  for (const RowGroupInfo& info : row_groups) {
    if (info.index >= footer.num_row_groups() ||
        static_cast<uint64_t>(footer.RowGroup(info.index)->num_rows()) != info.row_count) {
      return absl::AbortedError(Cat(path, " changed while it was being read"));
    }
    const auto row_group = reader->RowGroup(info.index);
    const auto open = [&](size_t i) {
      if ((*columns)[i] >= 0) return LeafReader::Of(*row_group, (*columns)[i]);
      const auto found = survey_.labels.find({survey_.kind_of_file[info.file], leaves[i]});
      if (found == survey_.labels.end() || !info.first_labelled_row) {
        return LeafReader::OfNulls(survey_.schema.leaf(leaves[i]));
      }
      return LeafReader::OfSequence(found->second.At(*info.first_labelled_row), found->second.step);
    };
    LAKECURVE_RETURN_IF_ERROR(out.Read(info.row_count, open, path));
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
