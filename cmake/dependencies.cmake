find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(PkgConfig REQUIRED)
foreach(library IN ITEMS
    libarchive
    libisal
    libxml-2.0
    nettle
    re2)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# Only headers, and the name of its CMake target differs between versions.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
include_directories(SYSTEM ${UTFCPP_INCLUDE_DIR})

find_library(CSV_LIBRARY csv REQUIRED)  # libcsv has no pkg-config file.
