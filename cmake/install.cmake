# `cmake --install`, and `cpack` for a .deb and a tarball.
include(GNUInstallDirs)

set(private_libraries lib/dumpsleuth)
# RPATH rather than RUNPATH, so that it also serves the libraries that the bundled ones need.
set_target_properties(dumpsleuth PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}")
target_link_options(dumpsleuth PRIVATE LINKER:--disable-new-dtags)

install(TARGETS dumpsleuth RUNTIME_DEPENDENCY_SET libraries)
foreach(section IN ITEMS 1 5)
  install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section} FILES_MATCHING PATTERN *.${section})
endforeach()
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/dumpsleuth)
install(FILES completions/dumpsleuth.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME dumpsleuth)
# Debian's zsh looks in vendor-completions under /usr, and in site-functions under /usr/local.
foreach(folder IN ITEMS site-functions vendor-completions)
  install(FILES completions/_dumpsleuth DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# Only the tarball has this component: every shared library but the C library, which cannot be moved between hosts.
install(RUNTIME_DEPENDENCY_SET libraries
  DESTINATION ${private_libraries} COMPONENT libraries EXCLUDE_FROM_ALL
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so")
install(SCRIPT cmake/library_licences.cmake COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The dumpsleuth project")
set(CPACK_PACKAGE_DESCRIPTION "Reads the thread dumps and heap of a hung JVM and names the deadlock, leak or stall.")
set(CPACK_PACKAGE_FILE_NAME dumpsleuth-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_BUILD_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package_contents.cmake)
include(CPack)
