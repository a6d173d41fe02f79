#include "parquet/input/input_traits.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "arrow/array/array_binary.h"
#include "arrow/array/data.h"
#include "arrow/compute/cast.h"
#include "arrow/extension_type.h"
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
#include "parquet/input/range_labels.h"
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

// Opens the files in turn, until `visit`, which may throw, says that it has seen enough.
absl::StatusOr<bool> AnyFile(
    const InputReader& reader, std::span<const size_t> files, Job& job,
    absl::FunctionRef<absl::StatusOr<bool>(size_t, pq::ParquetFileReader&)> visit) {
  for (const size_t file : files) {
    LAKECURVE_RETURN_IF_ERROR(job.Advance(0));
    LAKECURVE_ASSIGN_OR_RETURN(const OpenFile open, reader.Open(file));
    const absl::StatusOr<bool> found = Catching([&] { return visit(file, *open.reader); });
    LAKECURVE_RETURN_IF_ERROR(WithContext(reader.input().files()[file].path, found.status()));
    if (*found) return true;
  }
  return false;
}

absl::StatusOr<CategoryColumns> CategoriesOfFiles(const InputReader& reader, const Survey& survey,
                                                  Job& job) {
  CategoryColumns columns;
  std::vector<CategoryLeaves> leaves;
  for (const FileKind& kind : survey.kinds) {
    LAKECURVE_ASSIGN_OR_RETURN(leaves.emplace_back(),
                               FindCategoryLeaves(kind, survey.schema, columns));
  }
  // Files that list categories come first, so that their order decides.
  if (columns.empty()) return columns;
  std::vector<size_t> files = reader.AllFiles();
  std::ranges::stable_partition(files, [&](size_t file) {
    return !leaves[survey.kind_of_file[file]].listed_in_pages.empty();
  });
  const auto add = [&](size_t file, pq::ParquetFileReader& open) -> absl::StatusOr<bool> {
    LAKECURVE_RETURN_IF_ERROR(
        AddFile(open, survey.schema, leaves[survey.kind_of_file[file]], columns));
    return false;
  };
  LAKECURVE_RETURN_IF_ERROR(AnyFile(reader, files, job, add).status());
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

absl::StatusOr<bool> KindHasOldTimes(const InputReader& reader, const Survey& survey, size_t kind,
                                     Job& job) {
  std::vector<size_t> files = reader.AllFiles();
  std::erase_if(files, [&](size_t file) { return survey.kind_of_file[file] != kind; });
  return AnyFile(reader, files, job,
                 [](size_t, pq::ParquetFileReader& open) { return HasOldTimes(open); });
}

// Only to pandas does it matter which categories no row uses, if they have no order.
void DropMeaninglessLists(std::span<const FileKind> kinds, CategoryColumns& columns) {
  const auto is_of_pandas = [](const FileKind& kind) { return kind.Find(kPandasKey) != nullptr; };
  if (std::ranges::none_of(kinds, is_of_pandas)) DropLongLists(columns);
}

}  // namespace

// A writer gives checksums to all of a file's pages or to none.
absl::StatusOr<bool> HasPageChecksums(const InputReader& reader, const Survey& survey, Job& job) {
  std::vector<ByteRange> headers;
  for (const RowGroupInfo& info : survey.row_groups) {
    const uint64_t size = reader.input().files()[info.file].size_bytes;
    const uint64_t offset = std::min<uint64_t>(info.first_page_offset, size);
    if (!headers.empty() && headers.back().file == info.file) continue;
    headers.push_back(
        {info.file, offset, std::min<uint64_t>(kPageHeaderPrefixBytes, size - offset)});
  }
  LAKECURVE_ASSIGN_OR_RETURN(const auto plan, reader.MakePlan([&](ReadPlan& empty) {
    for (const ByteRange& header : headers) empty.Add({header});
    return absl::OkStatus();
  }));
  std::atomic<bool> found = false;
  LAKECURVE_RETURN_IF_ERROR(
      job.ForEach(headers.size(), kMaxOpenFiles, [&](size_t i, size_t /*lane*/) -> absl::Status {
        if (found) return absl::OkStatus();
        LAKECURVE_ASSIGN_OR_RETURN(const auto read, reader.OpenBytes(headers[i].file, plan));
        std::string header(headers[i].size, '\0');
        LAKECURVE_RETURN_IF_ERROR(read(headers[i].offset, header));
        if (PageHasChecksum(header)) found = true;
        return absl::OkStatus();
      }));
  return found.load();
}

absl::StatusOr<FilesToRewrite> PrepareFiles(const InputReader& reader, Job& job,
                                            std::vector<std::string>& warnings) {
  LAKECURVE_ASSIGN_OR_RETURN(const Survey* found, SurveyOf(reader, job));
  FilesToRewrite files{*found, {.codecs = found->codecs, .bloom_leaves = found->bloom_leaves}};
  Survey& survey = files.survey;
  InputTraits& traits = files.traits;
  LAKECURVE_ASSIGN_OR_RETURN(traits.has_page_checksums, HasPageChecksums(reader, survey, job));
  if (reader.input().is_table()) {
    traits.footer_keys = GregorianKeys(survey.kinds);
    return files;
  }
  LAKECURVE_RETURN_IF_ERROR(StoreRangeLabels(survey));
  LAKECURVE_RETURN_IF_ERROR(survey.schema.CheckAll());
  LAKECURVE_ASSIGN_OR_RETURN(traits.categories, CategoriesOfFiles(reader, survey, job));
  LAKECURVE_ASSIGN_OR_RETURN(const FileKind* calendar,
                             ChooseCalendar(survey.kinds, [&](size_t kind) {
                               return KindHasOldTimes(reader, survey, kind, job);
                             }));
  LAKECURVE_ASSIGN_OR_RETURN(
      traits.footer_keys, MergeFooterKeys(survey.kinds, survey.schema.parquet(), traits.categories,
                                          *calendar, warnings));
  DropMeaninglessLists(survey.kinds, traits.categories);
  return files;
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
