#include "report/html.h"

#include "absl/strings/str_replace.h"
#include "base/status.h"

namespace lakecurve::report {
namespace {

using internal::Cat;

constexpr char kStyle[] = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 1040px; margin: 2em auto; padding: 0 1em; }
h1 { font-size: 1.6em; overflow-wrap: anywhere; }
h2 { font-size: 1.15em; margin-top: 1.8em; }
p { max-width: 52em; }
div { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25em .9em; text-align: right; border-bottom: 1px solid #dde2e8; }
th { border-bottom-color: #1c2430; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
figure { margin: 1em 0; }
svg { max-width: 100%; height: auto; }
)";

std::string Element(std::string_view tag, std::string_view text) {
  return Cat("<", tag, ">", EscapeHtml(text), "</", tag, ">");
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  std::string escaped = absl::StrReplaceAll(
      internal::ToAbsl(text),
      {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}});
  // XML has no way to spell control characters.
  for (char& c : escaped) {
    if (static_cast<unsigned char>(c) < 0x20) c = ' ';
  }
  return escaped;
}

HtmlPage::HtmlPage(std::string_view title) : title_(title), body_(Element("h1", title) + "\n") {}

void HtmlPage::Heading(std::string_view text) { body_ += Element("h2", text) + "\n"; }
void HtmlPage::Paragraph(std::string_view text) { body_ += Element("p", text) + "\n"; }
void HtmlPage::Figure(std::string_view svg) { body_ += Cat("<figure>\n", svg, "</figure>\n"); }

void HtmlPage::Table(const TextTable& table) {
  body_ += "<div><table>\n";
  for (const auto& row : table) {
    if (row.empty()) continue;
    body_ += "<tr>";
    for (const std::string& cell : row) body_ += Element(&row == &table[0] ? "th" : "td", cell);
    body_ += "</tr>\n";
  }
  body_ += "</table></div>\n";
}

std::string HtmlPage::ToString() const {
  return Cat("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n",
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
             Element("title", title_), "\n<style>", kStyle, "</style>\n</head>\n<body>\n", body_,
             "</body>\n</html>\n");
}

}  // namespace lakecurve::report
