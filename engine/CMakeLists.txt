find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ENGINE_LIBRARIES REQUIRED IMPORTED_TARGET libhwy sleef qhull_r)

find_library(CSV_LIBRARY csv REQUIRED)

include(${PROJECT_SOURCE_DIR}/resources/gallery.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(crease_engine STATIC ${sources})

crease_precompile(crease_engine)
# Comparisons are predicted far better than an indirect jump, which halves the time of a long tape.
target_compile_options(crease_engine PRIVATE -fno-jump-tables)
# Odeint's loops over three coordinates stay in registers only if they are unrolled.
set_source_files_properties(dynamics/flow/stepper.cpp PROPERTIES COMPILE_OPTIONS -funroll-loops)
target_include_directories(crease_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(crease_engine
  PUBLIC Eigen3::Eigen Boost::headers fmt::fmt
  PRIVATE TBB::tbb tomlplusplus::tomlplusplus Threads::Threads PkgConfig::ENGINE_LIBRARIES ${CSV_LIBRARY})
