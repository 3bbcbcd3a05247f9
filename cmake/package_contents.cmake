# CPack reads this once for each kind of package. The .deb depends on the system's libraries; the tarball brings them.
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${CPACK_BUILD_DIRECTORY} dumpsleuth libraries /)
endif()
