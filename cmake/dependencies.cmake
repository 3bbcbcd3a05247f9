option(DUMPSLEUTH_STATIC "Make a program that needs no shared library" OFF)
# Loading shared libraries would take a quarter of a short run. Debian and Ubuntu have most as archives too.
if(EXISTS /etc/debian_version AND NOT APPLE)
  set(has_archives ON)
endif()
option(DUMPSLEUTH_PREFER_ARCHIVES "Link a library statically where its archive is installed" ${has_archives})

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)

set(fmt_target fmt::fmt)
if(DUMPSLEUTH_STATIC)
  set(fmt_target fmt::fmt-header-only)  # Debian has no archive of it.
  add_link_options(-static-pie)
  add_compile_options(-fPIE -ffunction-sections -fdata-sections)
endif()

# Makes `target` link the archives of the libraries named after it, if all are there.
function(dumpsleuth_prefer_archives target)
  if(NOT DUMPSLEUTH_STATIC AND NOT DUMPSLEUTH_PREFER_ARCHIVES)
    return()
  endif()
  # libarchive needs the first two only in code that we never call, which --gc-sections drops.
  list(REMOVE_ITEM ARGN xml2 acl m pthread)
  foreach(name IN LISTS ARGN)
    find_library(ARCHIVE_OF_${name} lib${name}.a)
    if(NOT ARCHIVE_OF_${name})
      return()
    endif()
    list(APPEND archives ${ARCHIVE_OF_${name}})
  endforeach()
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${archives}")
  target_link_options(${target} INTERFACE LINKER:--gc-sections)
endfunction()

foreach(library IN ITEMS
    gumbo
    libarchive
    libisal
    nettle
    re2)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
  dumpsleuth_prefer_archives(PkgConfig::${library} ${${library}_STATIC_LIBRARIES})
endforeach()

# Only headers, and the name of its CMake target differs between versions.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
include_directories(SYSTEM ${UTFCPP_INCLUDE_DIR})

# libcsv has no pkg-config file.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
add_library(csv::csv INTERFACE IMPORTED)
target_include_directories(csv::csv INTERFACE ${CSV_INCLUDE_DIR})
target_link_libraries(csv::csv INTERFACE ${CSV_LIBRARY})
dumpsleuth_prefer_archives(csv::csv csv)
