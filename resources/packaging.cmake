# What `cmake --install` lays down, and the two Debian packages that `cpack` makes of it.
include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(desktop ${CMAKE_CURRENT_LIST_DIR}/desktop)

if(TARGET crease)
  install(TARGETS crease COMPONENT program)
  install(FILES ${desktop}/crease.desktop DESTINATION ${data}/applications COMPONENT program)
  install(FILES ${desktop}/crease.svg DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT program)
  install(FILES ${desktop}/crease.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
  install(DIRECTORY resources/lessons DESTINATION ${data}/crease COMPONENT program)
  install(FILES README.md CHANGELOG.md DESTINATION ${data}/doc/crease COMPONENT program)
  install(DIRECTORY docs DESTINATION ${data}/doc/crease COMPONENT program)
endif()

set_target_properties(crease_engine PROPERTIES EXPORT_NAME engine)
target_compile_features(crease_engine INTERFACE cxx_std_20)
install(TARGETS crease_engine EXPORT CreaseTargets COMPONENT engine INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/crease)
install(DIRECTORY engine DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/crease COMPONENT engine FILES_MATCHING PATTERN *.h)
install(EXPORT CreaseTargets NAMESPACE Crease:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Crease COMPONENT engine)
install(FILES resources/CreaseConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Crease COMPONENT engine)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Crease project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Visualizer for nonsmooth functions and their dynamics")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME crease)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# What it loads or starts while it runs, which the linker does not show.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS
  "qt6-qpa-plugins, libgl1-mesa-dri, libglx-mesa0, ffmpeg, xvfb, fonts-stix, fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_ENGINE_PACKAGE_NAME libcrease-dev)
set(CPACK_DEBIAN_ENGINE_PACKAGE_DEPENDS "pkg-config, libeigen3-dev, libboost-dev, libfmt-dev, libtbb-dev, \
libtomlplusplus-dev, libhwy-dev, libsleef-dev, libqhull-dev, libcsv-dev")
include(CPack)
