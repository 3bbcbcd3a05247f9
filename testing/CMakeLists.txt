find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(testing STATIC ${sources})
target_link_libraries(testing PUBLIC Catch2::Catch2 nlohmann_json::nlohmann_json parsers)
target_compile_definitions(testing PUBLIC
  DUMPSLEUTH_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
  DUMPSLEUTH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising tests costs far more build time than it saves in running them.
target_compile_options(testing PUBLIC -O0)
