#include "lakecurve/simulate/workload.h"

#include <string>

#include "gmock/gmock.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

absl::StatusOr<Workload> Parse(std::string_view file) {
  const Field fields[] = {{"city", Type::kString}};
  return ParseWorkload(file, fields);
}

// The one city that a file asks for.
std::string CityOf(std::string_view file) {
  const Workload workload = Must(Parse(file));
  EXPECT_EQ(workload.filters.size(), 1);
  return workload.filters.at(0).Ranges().at(0).bounds.view().At(0).ToString();
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(ParseWorkload, TakesFilesAsEditorsSaveThem) {
  for (const char* file :
       {"city = 'Zoë 🏙'", "\ufeffcity = 'Zoë 🏙'\r\n", "city = 'Zoë 🏙'\r\n\x1a"}) {
    EXPECT_EQ(CityOf(file), "Zoë 🏙");
  }
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(CityOf(Utf16(u"city = 'Zoë 🏙'\r\n", big_endian)), "Zoë 🏙");
  }
}

TEST(ParseWorkload, RefusesDamagedUtf16) {
  const std::string whole = Utf16(u"city = 'a' -- 🏙", false);
  EXPECT_TRUE(FailsWith(Parse(whole.substr(0, whole.size() - 1)), "middle of a character"));
  EXPECT_TRUE(FailsWith(Parse(whole.substr(0, whole.size() - 2)), "half of a character"));
  EXPECT_TRUE(FailsWith(Parse(whole.substr(2)), "Save the queries as UTF-8"));
}

TEST(ParseWorkload, LocatesErrors) {
  EXPECT_TRUE(FailsWith(Parse("\ufeffcity = = 'a'"), "line 1, column 8"));
  EXPECT_TRUE(FailsWith(Parse("\ncitty = 'b'"), "line 2"));
}

}  // namespace
}  // namespace lakecurve::test
