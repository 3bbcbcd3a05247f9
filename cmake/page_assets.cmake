# Compiles the style sheet and the script of HTML reports into the program.
foreach(kind IN ITEMS css js)
  set(asset ${PROJECT_SOURCE_DIR}/src/output/page.${kind})
  file(READ ${asset} page_${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
endforeach()
configure_file(src/output/page_assets.h.in generated/page_assets.h @ONLY)
target_include_directories(src PRIVATE ${PROJECT_BINARY_DIR})
