# Makes a library of the sources under the folder `name`, and `name`_test of its *_test.cpp files.
# The remaining arguments go to target_link_libraries.
function(dumpsleuth_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(_test|_fuzzer|/main)\\.cpp$")

  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} ${ARGN})

  if(BUILD_TESTING AND tests)
    add_executable(${name}_test ${tests})
    target_link_libraries(${name}_test PRIVATE ${name} testing)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endfunction()
