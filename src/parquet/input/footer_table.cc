#include "parquet/input/footer_table.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "column/ordinal.h"
#include "column/value.h"
#include "parquet/bloom_filter.h"
#include "parquet/bloom_filter_reader.h"
#include "parquet/footer/chunk_statistics.h"
#include "parquet/footer/footer_keys.h"
#include "parquet/footer/spark_metadata.h"
#include "parquet/input/survey.h"
#include "parquet/leaf/leaf_type.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

// In place of a leaf's position in a file.
constexpr int kAbsent = -1;   // It is null throughout.
constexpr int kUnknown = -2;  // The footer does not speak of its values as the table has them.

bool IsStoredAsBytes(const pq::ColumnDescriptor& leaf) {
  return leaf.physical_type() == pq::Type::BYTE_ARRAY ||
         leaf.physical_type() == pq::Type::FIXED_LEN_BYTE_ARRAY;
}

// Arrow C++ called itself parquet-cpp until version 4.
bool IsArrowBefore(int major, const pq::ApplicationVersion& writer) {
  return writer.application_ == "parquet-cpp" ||
         (writer.application_ == "parquet-cpp-arrow" && writer.version.major < major);
}

// Those bounds that are known to follow the order of the column's type.
ChunkBounds TrustedBounds(const ChunkStatistics& chunk, ChunkOrder order,
                          const pq::ColumnDescriptor& leaf, Type type,
                          const pq::ApplicationVersion& writer) {
  if (leaf.sort_order() == pq::SortOrder::UNKNOWN) return {};
  if (order == ChunkOrder::kIeee754Total && type.is_float()) return chunk.bounds;
  if (order != ChunkOrder::kOfType && order != ChunkOrder::kUndeclared) return {};
  if (order == ChunkOrder::kOfType && (chunk.bounds.min || chunk.bounds.max)) {
    const bool is_byte_decimal = type.id() == Type::kDecimal && IsStoredAsBytes(leaf);
    if (is_byte_decimal && IsArrowBefore(4, writer)) return {};  // PARQUET-1655.
    return chunk.bounds;
  }
  // Legacy writers compared unsigned integers, and each byte of a string or decimal, as signed.
  if (IsStoredAsBytes(leaf) || type.is_unsigned_integer()) return {};
  return chunk.legacy_bounds;
}

int64_t TrustedNullCount(const ChunkStatistics& chunk, int64_t row_count,
                         const pq::ColumnDescriptor& leaf, const pq::ApplicationVersion& writer) {
  if (leaf.max_definition_level() == 0) return 0;
  // ARROW-12513: dictionary arrays were always given a count of 0.
  if (chunk.null_count == 0 && IsStoredAsBytes(leaf) && IsArrowBefore(6, writer)) {
    return kUnknownCount;
  }
  // A chunk of nothing but nulls has no bounds, so one or the other is wrong.
  const bool has_bounds = chunk.bounds.min || chunk.legacy_bounds.min;
  return chunk.null_count == row_count && has_bounds ? kUnknownCount : chunk.null_count;
}

absl::Status AddLeaf(const FooterStatistics& stored, const Field& field, int index,
                     Footer& footer) {
  const std::span<const int64_t> row_counts = footer.row_groups.row_counts();
  if (index == kUnknown) return footer.row_groups.AddColumn(field, {});
  if (index == kAbsent) return footer.row_groups.AddColumn(field, {.null_counts = row_counts});

  const pq::ColumnDescriptor& leaf = *footer.metadata->schema()->Column(index);
  const pq::ApplicationVersion& writer = footer.metadata->writer_version();
  const ChunkOrder order =
      index < std::ssize(stored.orders) ? stored.orders[index] : ChunkOrder::kUndeclared;
  const auto append = [&](std::optional<std::string_view> bound, Column& column) {
    if (!bound || !AppendPlainValue(leaf, *bound, column)) column.AppendNulls(1);
  };
  const bool is_ours = footer.metadata->created_by().ends_with(kOurBuild);
  Column min(field.type);
  Column max(field.type);
  std::vector<int64_t> null_counts;
  std::vector<int64_t> nan_counts;
  for (size_t i = 0; i < row_counts.size(); ++i) {
    const ChunkStatistics& chunk = stored.row_groups.at(i).at(index);
    const ChunkBounds bounds = TrustedBounds(chunk, order, leaf, field.type, writer);
    append(bounds.min, min);
    append(bounds.max, max);
    null_counts.push_back(TrustedNullCount(chunk, row_counts[i], leaf, writer));
    nan_counts.push_back(is_ours && bounds.min ? 0 : chunk.nan_count);
  }
  return footer.row_groups.AddColumn(field, {min.view(), max.view(), null_counts, nan_counts});
}

// The plain encodings that `value` may have been hashed by. None if there is no telling.
std::vector<std::string> PlainEncodings(const pq::ColumnDescriptor& leaf, Type type,
                                        const Value& value) {
  const std::optional<std::string> plain = PlainValue(leaf, type, value);
  if (!plain) return {};
  if (!type.is_float() || value.ordinal != DoubleOrdinal(0)) return {*plain};
  return {*plain, plain->substr(1) + '\x80'};  // Both zeros.
}

// Whether Spark takes the leaf for instants, though Arrow and DuckDB see no zone in it.
bool MayHoldInstants(const pq::ColumnDescriptor& leaf, Type type) {
  const pq::LogicalType& logical = *leaf.logical_type();
  return logical.is_timestamp() && !type.has_zone() &&
         static_cast<const pq::TimestampLogicalType&>(logical).is_adjusted_to_utc();
}

}  // namespace

bool Footer::MayHold(size_t row_group, const Field& field, const ColumnView& values) const {
  const std::span<const Field> fields = row_groups.fields();
  const int index = leaves[std::ranges::find(fields, field) - fields.begin()];
  if (index < 0) return true;
  const auto filter = Catching([&]() -> absl::StatusOr<std::unique_ptr<pq::BloomFilter>> {
    return pq::BloomFilterReader::Make(stream, metadata, pq::default_reader_properties())
        ->RowGroup(static_cast<int>(row_group))
        ->GetColumnBloomFilter(index);
  });
  if (!filter.ok() || *filter == nullptr) return true;  // A damaged one proves nothing either.

  const auto admits = [&](const std::string& plain) {
    const pq::ByteArray bytes(plain);
    return (*filter)->FindHash((*filter)->Hash(&bytes));
  };
  return std::ranges::any_of(ValuesOf(values), [&](const Value& value) {
    const auto encodings = PlainEncodings(*metadata->schema()->Column(index), field.type, value);
    return encodings.empty() || std::ranges::any_of(encodings, admits);
  });
}

absl::StatusOr<FooterTable> FooterTable::Open(const InputReader& reader, Job& job) {
  LAKECURVE_ASSIGN_OR_RETURN(const TableSchema* schema, SchemaOf(reader, job));
  FooterTable table(reader, *schema);
  if (reader.input().is_table()) return table;
  LAKECURVE_ASSIGN_OR_RETURN(const Survey* survey, SurveyOf(reader, job));
  for (const FileKind& kind : survey->kinds) {
    for (const auto& path : CollatedColumns(kind)) table.collated_.insert(JoinColumnName(path));
  }
  return table;
}

FooterTable::FooterTable(const InputReader& reader, const TableSchema& schema)
    : reader_(reader),
      input_(reader.input()),
      schema_(schema),
      columns_(input_, schema),
      other_readings_(input_.other_readings().begin(), input_.other_readings().end()) {
  for (const auto& [leaf, field] : schema_.fields()) {
    if (columns_.IsHidden({leaf, field})) continue;
    leaves_.push_back({leaf, field});
    if (!MayHoldInstants(schema_.leaf(leaf), field.type)) continue;
    leaves_.push_back({leaf, {field.name + ":instant", Type::Timestamp(field.type.unit(), true)}});
    other_readings_.push_back({field.name, leaves_.back().field});
  }
  for (size_t i = 0; const Field& field : input_.partition_fields()) {
    partition_values_[field.name] = input_.partition_values()[i++].view();
  }
  for (size_t i = 0; const OtherReading& reading : input_.other_readings()) {
    partition_values_[reading.field.name] = input_.other_values()[i++].view();
  }
}

absl::StatusOr<Filter> FooterTable::Bind(const Predicate& predicate, BindOptions options) const {
  options.other_columns = OtherColumns(reader_, schema_);
  options.other_readings = other_readings_;
  std::vector<Field> fields;
  for (const Field& field : columns_.fields()) {
    collated_.contains(field.name) ? options.other_columns.push_back(field.name)
                                   : fields.push_back(field);
  }
  return Filter::Bind(predicate, fields, options);
}

absl::StatusOr<Field> FooterTable::Find(const std::string& name) const {
  LAKECURVE_ASSIGN_OR_RETURN(InputColumn column, columns_.Find(name));
  return std::move(column.field);
}

absl::Status FooterTable::Check(const Field& field) const {
  const LeafField* leaf = LeafOf(field);
  return leaf == nullptr ? absl::OkStatus() : schema_.CheckLeaf(leaf->leaf);
}

bool FooterTable::CanHaveBounds(const Field& field) const {
  const LeafField* leaf = LeafOf(field);
  return leaf == nullptr || schema_.leaf(leaf->leaf).sort_order() != pq::SortOrder::UNKNOWN;
}

absl::StatusOr<Statistics> FooterTable::Partitions() const {
  Statistics partitions(std::vector(input_.partition_directories().size(), kUnknownCount));
  for (const auto& [name, values] : partition_values_) {
    LAKECURVE_RETURN_IF_ERROR(partitions.AddConstantColumn(name, values));
  }
  return partitions;
}

absl::StatusOr<Statistics> FooterTable::FromLog(std::span<const Field> fields, Job& job) const {
  std::vector<int64_t> row_counts;
  std::vector<uint32_t> partitions;
  std::vector<size_t> uncounted;
  for (const parquet::InputFile& file : input_.files()) {
    if (!file.row_count) uncounted.push_back(row_counts.size());
    row_counts.push_back(file.row_count.value_or(0));
    partitions.push_back(file.partition);
  }
  LAKECURVE_RETURN_IF_ERROR(reader_.ForEachFile(uncounted, job, [&](size_t file, OpenFile& open) {
    row_counts[file] = open.reader->metadata()->num_rows();
    return absl::OkStatus();
  }));
  Statistics files(std::move(row_counts));
  const auto& add = reader_.state().table->add_statistics;
  for (const Field& field : fields) {
    LAKECURVE_RETURN_IF_ERROR(
        LeafOf(field) == nullptr
            ? files.AddConstantColumn(field.name,
                                      partition_values_.at(field.name).Select(partitions))
        : add ? add(field, files)
              : files.AddColumn(field, {}));
  }
  return files;
}

absl::Status FooterTable::ForEachFooter(
    std::span<const size_t> files, std::span<const Field> fields, Job& job,
    absl::FunctionRef<absl::Status(size_t, Footer&)> visit) const {
  for (const Field& field : fields) LAKECURVE_RETURN_IF_ERROR(Check(field));
  job.StartStage("reading statistics", 0);
  return reader_.ForEachFile(files, job, [&](size_t file, const OpenFile& open) {
    LAKECURVE_ASSIGN_OR_RETURN(Footer footer, Read(file, open, fields));
    LAKECURVE_RETURN_IF_ERROR(visit(file, footer));
    return job.Advance(0);
  });
}

absl::StatusOr<std::vector<int>> FooterTable::Locate(size_t file, const pq::FileMetaData& footer,
                                                     std::span<const int> leaves) const {
  if (!input_.is_table()) return schema_.Locate(*footer.schema(), leaves);
  const FileKind kind{.schema = std::make_shared<pq::SchemaDescriptor>(*footer.schema()),
                      .keys = FooterKeysOf(footer.key_value_metadata().get())};
  LAKECURVE_ASSIGN_OR_RETURN(const ColumnRules rules, RulesFor(*reader_.state().table, kind));
  std::vector<int> located;
  for (const int leaf : leaves) {
    const absl::StatusOr<ColumnRule>& rule = rules[leaf];
    located.push_back(kUnknown);
    if (InheritedBy(schema_.leaf(leaf), input_.files()[file]) != nullptr) continue;
    if (rule.ok() && !rule->is_stored) {
      if (!input_.files()[file].constants.contains(rule->constant_id)) located.back() = kAbsent;
    } else if (rule.ok() &&
               LeafType(*kind.schema->Column(rule->source)) == LeafType(schema_.leaf(leaf))) {
      located.back() = rule->source;
    }
  }
  return located;
}

absl::StatusOr<Footer> FooterTable::Read(size_t file, const OpenFile& open,
                                         std::span<const Field> fields) const {
  Footer footer{.stream = open.stream, .metadata = open.reader->metadata()};
  LAKECURVE_ASSIGN_OR_RETURN(const FooterStatistics stored, ParseFooterStatistics(*open.footer));

  std::vector<int64_t> row_counts;
  for (int i = 0; i < footer.metadata->num_row_groups(); ++i) {
    row_counts.push_back(footer.metadata->RowGroup(i)->num_rows());
    uint64_t& size = footer.row_group_bytes.emplace_back();
    for (const ChunkStatistics& chunk : stored.row_groups.at(i)) size += chunk.compressed_bytes;
  }
  const size_t count = row_counts.size();
  footer.row_groups = Statistics(std::move(row_counts));

  std::vector<int> wanted;
  for (const Field& field : fields) {
    if (const LeafField* leaf = LeafOf(field)) wanted.push_back(leaf->leaf);
  }
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<int> located,
                             Locate(file, *footer.metadata, wanted));
  const std::vector<uint32_t> partition(count, input_.files()[file].partition);
  for (auto next = located.begin(); const Field& field : fields) {
    const bool is_leaf = LeafOf(field) != nullptr;
    footer.leaves.push_back(is_leaf ? *next++ : kAbsent);
    LAKECURVE_RETURN_IF_ERROR(
        is_leaf ? AddLeaf(stored, field, footer.leaves.back(), footer)
                : footer.row_groups.AddConstantColumn(
                      field.name, partition_values_.at(field.name).Select(partition)));
  }
  footer.file = footer.row_groups.Merge({&count, 1});
  return footer;
}

const LeafField* FooterTable::LeafOf(const Field& field) const {
  const auto found = std::ranges::find(leaves_, field, &LeafField::field);
  return found == leaves_.end() ? nullptr : &*found;
}

}  // namespace lakecurve::internal
