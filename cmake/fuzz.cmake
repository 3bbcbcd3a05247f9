# The fuzz targets: a test that replays saved inputs with any compiler, and with DUMPSLEUTH_FUZZ the libFuzzer program.
option(DUMPSLEUTH_FUZZ "Build the fuzzer; needs Clang and the flags of the fuzz preset" OFF)

if(BUILD_TESTING)
  add_executable(fuzz_test fuzz/targets.cpp fuzz/damage_test.cpp)
  target_link_libraries(fuzz_test PRIVATE src testing)
  add_test(NAME fuzz COMMAND fuzz_test)
endif()

if(DUMPSLEUTH_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.cpp fuzz/mutations.cpp fuzz/targets.cpp)
  target_link_libraries(fuzzer PRIVATE src)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  set_source_files_properties(fuzz/fuzzer.cpp fuzz/mutations.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
