find_package(PkgConfig REQUIRED)
pkg_check_modules(XCB REQUIRED IMPORTED_TARGET xcb)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(crease_window STATIC ${sources})
target_link_libraries(crease_window PUBLIC crease_export crease_views crease_engine Qt6::Widgets PRIVATE PkgConfig::XCB)
crease_precompile(crease_window <QtWidgets>)
