#include "simulate/file_text.h"

#include <utf8.h>

#include <cstdint>

#include "base/status.h"

namespace lakecurve::internal {

absl::StatusOr<std::string> FileText(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) {
    return std::string(bytes.substr(utf8::starts_with_bom(bytes) ? sizeof(utf8::bom) : 0));
  }
  if (bytes.size() % 2 != 0) return Invalid("this UTF-16 text ends in the middle of a character");
  std::u16string units;
  for (size_t at = 2; at < bytes.size(); at += 2) {
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + !big_endian]) << 8 |
                                   static_cast<uint8_t>(bytes[at + big_endian]));
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    return Invalid("this UTF-16 text holds half of a character; save the file again, as UTF-8");
  }
}

}  // namespace lakecurve::internal
