find_package(VTK REQUIRED COMPONENTS CommonCore CommonDataModel RenderingCore RenderingOpenGL2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(crease_views STATIC ${sources})
target_link_libraries(crease_views PUBLIC crease_engine Qt6::Gui PRIVATE ${VTK_LIBRARIES})
crease_precompile(crease_views <QImage> <QPainter>)
