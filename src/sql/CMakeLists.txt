target_sources(lakecurve_core PRIVATE
  dialect.cc lexer.cc number.cc parse_condition.cc parse_operand.cc parse_select.cc parser.cc
  predicate.cc query_file.cc scope.cc string_text.cc time_text.cc)
