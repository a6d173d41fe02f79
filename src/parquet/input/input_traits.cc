#include "parquet/input/input_traits.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>

#include "arrow/array/array_binary.h"
#include "arrow/array/data.h"
#include "arrow/compute/cast.h"
#include "arrow/extension_type.h"
#include "arrow/filesystem/filesystem.h"
#include "arrow/record_batch.h"
#include "base/bytes.h"
#include "base/status.h"
#include "parquet/column_page.h"
#include "parquet/footer/arrow_merge.h"
#include "parquet/footer/arrow_schema.h"
#include "parquet/footer/calendar.h"
#include "parquet/footer/chunk_statistics.h"
#include "parquet/footer/chunk_values.h"
#include "parquet/footer/footer_keys.h"
#include "parquet/input/open.h"
#include "parquet/input/shredder.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

// Arrow's reader restores only dictionaries of strings and binaries.
const arrow::DictionaryType* DictionaryOf(const arrow::Field& field,
                                          const pq::ColumnDescriptor& leaf) {
  if (field.type()->id() != arrow::Type::DICTIONARY ||
      leaf.physical_type() != pq::Type::BYTE_ARRAY) {
    return nullptr;
  }
  return static_cast<const arrow::DictionaryType*>(field.type().get());
}

// The leaves of one kind of file whose dictionaries list categories, and those that its Arrow
// schema lists itself. Both hold leaves of the table.
struct CategoryLeaves {
  std::set<int> listed_in_pages;
  std::set<int> listed_in_schema;
};

absl::StatusOr<CategoryLeaves> FindCategoryLeaves(const FileKind& kind, const TableSchema& schema,
                                                  CategoryColumns& columns) {
  CategoryLeaves found;
  std::vector<const arrow::Field*> fields;
  VisitLeaves(kind.arrow_fields, [&](int, const arrow::Field& field) { fields.push_back(&field); });
  const auto is_dictionary = [](const arrow::Field* field) {
    return field->type()->id() == arrow::Type::DICTIONARY;
  };
  if (std::ranges::none_of(fields, is_dictionary)) return found;
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<int> located,
                             schema.Locate(*kind.schema, schema.all_leaves()));
  for (const int leaf : schema.all_leaves()) {
    const arrow::DictionaryType* type =
        located[leaf] < 0 ? nullptr : DictionaryOf(*fields[located[leaf]], schema.leaf(leaf));
    if (type == nullptr) continue;
    columns[leaf].is_ordered |= type->ordered();
    const std::vector<std::string_view> listed = EnumValuesOf(*fields[located[leaf]]);
    columns[leaf].categories.AddList(listed);
    (listed.empty() ? found.listed_in_pages : found.listed_in_schema).insert(leaf);
  }
  return found;
}

// The page's values, each behind its length.
std::vector<std::string_view> ValuesOfPage(const pq::Page& page) {
  std::vector<std::string_view> values;
  for (std::string_view rest(*page.buffer()); rest.size() >= sizeof(uint32_t);) {
    values.push_back(rest.substr(sizeof(uint32_t), Load<uint32_t>(rest.data())));
    rest.remove_prefix(sizeof(uint32_t) + values.back().size());
  }
  return values;
}

bool HasOnlyCodes(const pq::ColumnChunkMetaData& chunk) {
  const auto& pages = chunk.encoding_stats();
  return !pages.empty() && std::ranges::all_of(pages, [](const pq::PageEncodingStats& each) {
    return each.page_type == pq::PageType::DICTIONARY_PAGE ||
           each.encoding == pq::Encoding::RLE_DICTIONARY ||
           each.encoding == pq::Encoding::PLAIN_DICTIONARY;
  });
}

void AddChunk(pq::RowGroupReader& row_group, int column, bool has_list, Categories& categories) {
  if (has_list) {
    const auto pages = row_group.GetColumnPageReader(column);
    const auto page = pages->NextPage();
    if (page != nullptr && page->type() == pq::PageType::DICTIONARY_PAGE) {
      categories.AddList(ValuesOfPage(*page));
      if (HasOnlyCodes(*row_group.metadata()->ColumnChunk(column))) return;
    }
  }
  AnyValue<pq::ByteArrayType>(*row_group.Column(column), [&](const pq::ByteArray& value) {
    categories.AddValue(std::string_view(value));
    return !categories.is_known();
  });
}

absl::Status AddFile(pq::ParquetFileReader& file, const TableSchema& schema,
                     const CategoryLeaves& leaves, CategoryColumns& columns) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<int> located,
                             schema.Locate(*file.metadata()->schema(), schema.all_leaves()));
  for (auto& [leaf, column] : columns) {
    if (located[leaf] < 0 || leaves.listed_in_schema.contains(leaf)) continue;
    for (int i = 0; i < file.metadata()->num_row_groups() && column.categories.is_known(); ++i) {
      if (file.metadata()->RowGroup(i)->num_rows() == 0) continue;
      AddChunk(*file.RowGroup(i), located[leaf], leaves.listed_in_pages.contains(leaf),
               column.categories);
    }
  }
  return absl::OkStatus();
}

// Opens a file for `read`, which may throw.
template <typename Read>
auto ReadFile(const parquet::Input& input, size_t file, Job& job, Read read) {
  return Catching([&]() -> decltype(read(std::declval<pq::ParquetFileReader&>())) {
    LAKECURVE_RETURN_IF_ERROR(job.Advance(0));
    LAKECURVE_ASSIGN_OR_RETURN(const auto reader, OpenParquet(input, file));
    return read(*reader);
  });
}

absl::StatusOr<CategoryColumns> CategoriesOfFiles(const parquet::Input& input, const Survey& survey,
                                                  Job& job) {
  CategoryColumns columns;
  std::vector<CategoryLeaves> leaves;
  for (const FileKind& kind : survey.kinds) {
    LAKECURVE_ASSIGN_OR_RETURN(leaves.emplace_back(),
                               FindCategoryLeaves(kind, survey.schema, columns));
  }
  // Files that list categories come first, so that their order decides.
  std::vector<size_t> files(columns.empty() ? 0 : input.files().size());
  std::iota(files.begin(), files.end(), 0);
  std::ranges::stable_partition(files, [&](size_t file) {
    return !leaves[survey.kind_of_file[file]].listed_in_pages.empty();
  });
  for (const size_t file : files) {
    const absl::Status status = ReadFile(input, file, job, [&](pq::ParquetFileReader& reader) {
      return AddFile(reader, survey.schema, leaves[survey.kind_of_file[file]], columns);
    });
    LAKECURVE_RETURN_IF_ERROR(WithContext(input.files()[file].path, status));
  }
  return columns;
}

// The arrays that are Parquet's leaves, in its order.
void CollectLeaves(const arrow::ArrayData& data, std::vector<const arrow::ArrayData*>& leaves) {
  if (data.child_data.empty()) leaves.push_back(&data);
  for (const auto& child : data.child_data) CollectLeaves(*child, leaves);
}

absl::Status AddDictionary(const std::shared_ptr<arrow::ArrayData>& dictionary,
                           Categories& categories) {
  if (dictionary == nullptr || !categories.is_known()) return absl::OkStatus();
  LAKECURVE_ASSIGN_OR_RETURN(const arrow::Datum bytes,
                             FromArrow(arrow::compute::Cast(dictionary, arrow::large_binary())));
  std::vector<std::string_view> list;
  for (const std::optional<std::string_view> value : arrow::LargeBinaryArray(bytes.array())) {
    if (value) list.push_back(*value);
  }
  categories.AddList(list);
  return absl::OkStatus();
}

absl::Status AddBatches(const parquet::BatchSource& source, const pq::SchemaDescriptor& schema,
                        int leaf, Categories& categories) {
  const int column = schema.group_node()->FieldIndex(*schema.GetColumnRoot(leaf));
  int first_leaf = leaf;
  while (first_leaf > 0 && schema.GetColumnRoot(first_leaf - 1) == schema.GetColumnRoot(leaf)) {
    --first_leaf;
  }
  for (size_t split = 0; split < source.split_count() && categories.is_known(); ++split) {
    LAKECURVE_RETURN_IF_ERROR(
        ReadBatches(source, split, {&column, 1}, [&](const arrow::RecordBatch& batch) {
          std::vector<const arrow::ArrayData*> leaves;
          CollectLeaves(*batch.column_data(0), leaves);
          return AddDictionary(leaves[leaf - first_leaf]->dictionary, categories);
        }));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> KindHasOldTimes(const parquet::Input& input, const Survey& survey, size_t kind,
                                     Job& job) {
  for (size_t file = 0; file < input.files().size(); ++file) {
    if (survey.kind_of_file[file] != kind) continue;
    const absl::StatusOr<bool> found = ReadFile(
        input, file, job,
        [](pq::ParquetFileReader& reader) -> absl::StatusOr<bool> { return HasOldTimes(reader); });
    LAKECURVE_RETURN_IF_ERROR(WithContext(input.files()[file].path, found.status()));
    if (*found) return true;
  }
  return false;
}

// Only to pandas does it matter which categories no row uses, if they have no order.
void DropMeaninglessLists(std::span<const FileKind> kinds, CategoryColumns& columns) {
  const auto is_of_pandas = [](const FileKind& kind) { return kind.Find(kPandasKey) != nullptr; };
  if (std::ranges::none_of(kinds, is_of_pandas)) DropLongLists(columns);
}

// A writer gives checksums to all of a file's pages or to none.
absl::StatusOr<bool> HasPageChecksums(const parquet::Input& input, const Survey& survey, Job& job) {
  std::atomic<bool> found = false;
  const std::vector<RowGroupInfo>& groups = survey.row_groups;
  LAKECURVE_RETURN_IF_ERROR(
      job.ForEach(groups.size(), kMaxOpenFiles, [&](size_t i, size_t /*lane*/) -> absl::Status {
        if (found || (i > 0 && groups[i].file == groups[i - 1].file)) return absl::OkStatus();
        const std::string& path = input.files()[groups[i].file].path;
        LAKECURVE_ASSIGN_OR_RETURN(const auto stream,
                                   FromArrow(input.filesystem()->OpenInputFile(path)));
        const auto header =
            FromArrow(stream->ReadAt(groups[i].first_page_offset, kPageHeaderPrefixBytes));
        LAKECURVE_RETURN_IF_ERROR(WithContext(path, header.status()));
        if (PageHasChecksum(std::string_view(**header))) found = true;
        return absl::OkStatus();
      }));
  return found.load();
}

}  // namespace

absl::StatusOr<InputTraits> TraitsOfFiles(const parquet::Input& input, const Survey& survey,
                                          Job& job, std::vector<std::string>& warnings) {
  InputTraits traits{.codecs = survey.codecs, .bloom_leaves = survey.bloom_leaves};
  LAKECURVE_ASSIGN_OR_RETURN(traits.has_page_checksums, HasPageChecksums(input, survey, job));
  LAKECURVE_ASSIGN_OR_RETURN(traits.categories, CategoriesOfFiles(input, survey, job));
  LAKECURVE_ASSIGN_OR_RETURN(const FileKind* calendar,
                             ChooseCalendar(survey.kinds, [&](size_t kind) {
                               return KindHasOldTimes(input, survey, kind, job);
                             }));
  LAKECURVE_ASSIGN_OR_RETURN(
      traits.footer_keys, MergeFooterKeys(survey.kinds, survey.schema.parquet(), traits.categories,
                                          *calendar, warnings));
  DropMeaninglessLists(survey.kinds, traits.categories);
  return traits;
}

absl::StatusOr<InputTraits> TraitsOfBatches(const parquet::BatchSource& source,
                                            const FileKind& kind, const TableSchema& schema,
                                            std::vector<std::string>& warnings) {
  InputTraits traits;
  LAKECURVE_ASSIGN_OR_RETURN(const CategoryLeaves leaves,
                             FindCategoryLeaves(kind, schema, traits.categories));
  for (const int leaf : leaves.listed_in_pages) {
    LAKECURVE_RETURN_IF_ERROR(
        AddBatches(source, schema.parquet(), leaf, traits.categories[leaf].categories));
  }
  LAKECURVE_ASSIGN_OR_RETURN(
      traits.footer_keys,
      MergeFooterKeys({&kind, 1}, schema.parquet(), traits.categories, kind, warnings));
  DropMeaninglessLists({&kind, 1}, traits.categories);
  return traits;
}

}  // namespace lakecurve::internal
