# Makes a library of the sources under the folder `name`, and `name`_test of its *_test.cpp files.
# The remaining arguments go to target_link_libraries.
function(dumpsleuth_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    list(FILTER sources EXCLUDE REGEX "/src/(capture/[^/]+|commands/(capture|watch)\\.cpp)$")
  endif()
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(_test|_fuzzer|/main)\\.cpp$")

  # With CMAKE_UNITY_BUILD each folder is one unit, so its headers are compiled and linted once.
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET folder PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()

  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  target_link_libraries(${name} ${ARGN})

  if(BUILD_TESTING AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE ${name} testing)
    set_target_properties(${name}_test PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endfunction()
