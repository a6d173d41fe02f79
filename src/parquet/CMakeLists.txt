foreach(room run store leaf footer input sort write)
  add_subdirectory(${room})
endforeach()
target_sources(lakecurve_parquet PRIVATE cluster.cc engine.cc explain.cc inspect.cc rewrite.cc
  workspace.cc)
