# `cmake --install`, and for a static build `cpack`, which makes a .deb and a tarball.
include(GNUInstallDirs)

install(TARGETS dumpsleuth)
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

if(NOT DUMPSLEUTH_STATIC)
  return()
endif()

# The notices of the libraries inside the program, which packaging/fetch-libraries collects.
install(DIRECTORY ${DUMPSLEUTH_LIBRARIES}/licences DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The dumpsleuth project")
set(CPACK_PACKAGE_DESCRIPTION "Reads the thread dumps and heap of a hung JVM and names the deadlock, leak or stall.")
set(CPACK_PACKAGE_FILE_NAME dumpsleuth-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
string(REPLACE x86_64 amd64 architecture ${CMAKE_SYSTEM_PROCESSOR})
string(REPLACE aarch64 arm64 CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})
include(CPack)
