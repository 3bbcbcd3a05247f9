cmake_minimum_required(VERSION 3.22)
project(dumpsleuth VERSION 0.1.0 DESCRIPTION "Proves why a JVM hangs" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# -O3 is slow to build.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(BUILD_TESTING "Build the tests" ON)
option(DUMPSLEUTH_WERROR "Treat warnings as errors" OFF)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${DUMPSLEUTH_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(testing)
endif()

dumpsleuth_layer(parsers
  PUBLIC ${fmt_target} Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::re2 PkgConfig::libarchive PkgConfig::libisal
          PkgConfig::gumbo csv::csv)
dumpsleuth_layer(analyzers
  PUBLIC parsers
  PRIVATE PkgConfig::re2)
dumpsleuth_layer(src
  PUBLIC analyzers
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::nettle PkgConfig::re2)
target_compile_definitions(src PRIVATE DUMPSLEUTH_VERSION="${PROJECT_VERSION}")
include(cmake/page_assets.cmake)

add_executable(dumpsleuth src/main.cpp)
target_link_libraries(dumpsleuth PRIVATE src)

include(cmake/fuzz.cmake)
include(cmake/install.cmake)
