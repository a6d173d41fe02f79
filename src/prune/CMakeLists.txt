target_sources(lakecurve_core PRIVATE
  bind.cc column_statistics.cc comparison.cc condition.cc constant.cc dialect.cc dictionary.cc
  filter.cc lexer.cc may_match.cc number.cc overlap.cc parse_condition.cc parse_operand.cc
  parse_select.cc parser.cc pattern.cc predicate.cc query_file.cc scope.cc shorten.cc statistics.cc
  string_text.cc summary.cc time_constant.cc time_text.cc utf8.cc value_set.cc widen.cc)
