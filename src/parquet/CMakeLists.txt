foreach(room run store leaf footer input sort write)
  add_subdirectory(${room})
endforeach()
target_sources(lakecurve_parquet PRIVATE cluster.cc engine.cc partition_key.cc explain.cc history.cc history_csv.cc
  history_json.cc history_parquet.cc history_rows.cc inspect.cc rewrite.cc workspace.cc)
