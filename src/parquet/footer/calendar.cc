#include "parquet/footer/calendar.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/status.h"
#include "parquet/file_reader.h"
#include "parquet/footer/chunk_values.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

constexpr char kVersion[] = "org.apache.spark.version";
constexpr char kSparkZone[] = "org.apache.spark.timeZone";
constexpr char kJulianDates[] = "org.apache.spark.legacyDateTime";
constexpr char kJulianInt96[] = "org.apache.spark.legacyINT96";
constexpr char kHiveProleptic[] = "writer.date.proleptic";

// In days since 1970: the first Gregorian day, and 1900-01-01.
constexpr int64_t kFirstSharedDate = -141'427;
constexpr int64_t kFirstSharedTime = -25'567;

// Equal for kinds whose old times mean the same. Empty for Parquet's own calendar.
std::string CalendarOf(const FileKind& kind) {
  const auto value = [&](const char* key) { return kind.Find(key) ? *kind.Find(key) : ""; };
  const std::string version = value(kVersion);
  if (value(kHiveProleptic) == "false") return "Hive's Julian calendar";
  if (version.empty()) return kind.Find(kSparkSchemaKey) ? "a calendar that Spark left unsaid" : "";

  bool has_int96 = false;
  for (int i = 0; i < kind.schema->num_columns(); ++i) {
    has_int96 |= kind.schema->Column(i)->physical_type() == pq::Type::INT96;
  }
  const bool is_old = version.starts_with("1.") || version.starts_with("2.");
  const bool dates = is_old || kind.Find(kJulianDates);
  const bool int96 =
      has_int96 && (is_old || version.starts_with("3.0.") || kind.Find(kJulianInt96));
  if (!dates && !int96) return "";
  return Cat("Spark's Julian calendar", dates ? "" : " for INT96",
             has_int96 && !int96 ? " but for INT96" : "", kind.Find(kSparkZone) ? " in " : "",
             value(kSparkZone));
}

bool HasOldTimes(pq::RowGroupReader& row_group, int index) {
  const pq::ColumnDescriptor& leaf = *row_group.metadata()->schema()->Column(index);
  const pq::LogicalType& type = *leaf.logical_type();
  if (leaf.physical_type() == pq::Type::INT96) {
    return AnyValue<pq::Int96Type>(*row_group.Column(index), [](const pq::Int96& value) {
      return static_cast<int32_t>(value.value[2]) < pq::kJulianToUnixEpochDays + kFirstSharedTime;
    });
  }
  if (type.is_date()) {
    return AnyValue<pq::Int32Type>(*row_group.Column(index),
                                   [](int32_t day) { return day < kFirstSharedDate; });
  }
  if (!type.is_timestamp()) return false;
  using Unit = pq::LogicalType::TimeUnit;
  const Unit::unit unit = static_cast<const pq::TimestampLogicalType&>(type).time_unit();
  if (unit == Unit::NANOS) return false;  // Spark shifts none.
  const int64_t first = kFirstSharedTime * 86'400'000 * (unit == Unit::MILLIS ? 1 : 1000);
  return AnyValue<pq::Int64Type>(*row_group.Column(index),
                                 [&](int64_t time) { return time < first; });
}

}  // namespace

bool IsCalendarKey(std::string_view key) {
  return key == kVersion || key == kSparkZone || key == kJulianDates || key == kJulianInt96 ||
         key == kHiveProleptic;
}

absl::StatusOr<const FileKind*> ChooseCalendar(
    std::span<const FileKind> kinds,
    absl::FunctionRef<absl::StatusOr<bool>(size_t kind)> has_old_times) {
  std::string calendar = CalendarOf(kinds[0]);
  const auto follows = [&](const FileKind& kind) { return CalendarOf(kind) == calendar; };
  if (!std::ranges::all_of(kinds, follows)) {
    const FileKind* old = nullptr;
    calendar = "";
    for (size_t i = 0; i < kinds.size(); ++i) {
      if (old != nullptr && follows(kinds[i])) continue;
      LAKECURVE_ASSIGN_OR_RETURN(const bool is_old, has_old_times(i));
      if (!is_old) continue;
      if (old != nullptr) {
        const auto name = [](const std::string& text) {
          return text.empty() ? "the Gregorian calendar" : text;
        };
        return Invalid("the dates before 1900 follow ", name(calendar), " in files like ",
                       old->path, " but ", name(CalendarOf(kinds[i])), " in files like ",
                       kinds[i].path, "; cluster them apart, or rewrite them with Spark");
      }
      old = &kinds[i];
      calendar = CalendarOf(*old);
    }
  }
  // Without a version, Spark reads old dates as its settings say, or refuses to.
  const auto stated = std::ranges::find_if(
      kinds, [&](const FileKind& kind) { return follows(kind) && kind.Find(kVersion); });
  const auto any = stated != kinds.end() ? stated : std::ranges::find_if(kinds, follows);
  return any != kinds.end() ? &*any : kinds.data();
}

bool HasOldTimes(pq::ParquetFileReader& file) {
  for (int group = 0; group < file.metadata()->num_row_groups(); ++group) {
    for (int leaf = 0; leaf < file.metadata()->num_columns(); ++leaf) {
      if (HasOldTimes(*file.RowGroup(group), leaf)) return true;
    }
  }
  return false;
}

}  // namespace lakecurve::internal
