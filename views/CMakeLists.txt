find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel RenderingCore RenderingOpenGL2 IOXML)
find_package(Qt6 REQUIRED COMPONENTS Svg)

file(READ export/player.html player)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS export/player.html)
file(CONFIGURE OUTPUT player.inc CONTENT "R\"html(@player@)html\"" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB writers CONFIGURE_DEPENDS export/*.cpp)
list(REMOVE_ITEM sources ${writers})
add_library(crease_views STATIC ${sources})
target_link_libraries(crease_views PUBLIC crease_engine Qt6::Gui PRIVATE ${VTK_LIBRARIES})
crease_precompile(crease_views <QImage> <QPainter>)

# A library of its own, so that only these files are compiled with Qt's SVG module.
add_library(crease_export STATIC ${writers})
target_include_directories(crease_export PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(crease_export PUBLIC crease_views PRIVATE Qt6::Svg ${VTK_LIBRARIES})
crease_precompile(crease_export <QImage> <QPainter>)
