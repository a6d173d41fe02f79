// A report as one HTML page that needs no other file and runs no script.

#ifndef LAKECURVE_SRC_REPORT_HTML_H_
#define LAKECURVE_SRC_REPORT_HTML_H_

#include <string>
#include <string_view>

#include "report/text.h"

namespace lakecurve::report {

// `text` as the content of an element or a quoted attribute, in HTML or SVG.
std::string EscapeHtml(std::string_view text);

// Everything but Figure takes plain text, and escapes it.
class HtmlPage {
 public:
  explicit HtmlPage(std::string_view title);

  void Heading(std::string_view text);
  void Paragraph(std::string_view text);
  void Table(const TextTable& table);
  void Figure(std::string_view svg);  // From DrawBoxes.

  std::string ToString() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_HTML_H_
