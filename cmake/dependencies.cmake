find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(PkgConfig REQUIRED)
foreach(library IN ITEMS
    libarchive
    libisal
    nettle
    re2)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()
