find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(testing STATIC ${sources})
target_link_libraries(testing PUBLIC Catch2::Catch2 nlohmann_json::nlohmann_json parsers)
target_compile_definitions(testing PUBLIC
  DUMPSLEUTH_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
  DUMPSLEUTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising tests costs far more build time than it saves in running them.
target_compile_options(testing PUBLIC -O0)

# Tests of the built program. Those that need a tool (Chromium, Graphviz, GNU parallel, ...) skip without it.
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  file(GLOB scripts CONFIGURE_DEPENDS end_to_end/*_test.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B ${script})
    set_tests_properties(${name} PROPERTIES LABELS end-to-end ENVIRONMENT DUMPSLEUTH=$<TARGET_FILE:dumpsleuth>)
  endforeach()
endif()
