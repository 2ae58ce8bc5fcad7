cmake_minimum_required(VERSION 3.22)
# VTK's package needs C enabled.
project(Crease VERSION 0.2.2 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
    CCACHE_PCH_EXTSUM=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# No contraction, so that points and SIMD lanes round alike on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers -ffp-contract=off)
# GCC 12's optimizer sees faults in std::variant, std::string and Boost's small_vector that are not there.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overread;-Wno-stringop-overflow>"
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict;-Wno-free-nonheap-object>")

# Precompiles <engine/precompiled.h> and any further headers. GCC's result has other bytes each time, so ccache is given
# a checksum of what went into it, and can then serve another checkout.
function(crease_precompile target)
  target_precompile_headers(${target} PRIVATE <engine/precompiled.h> ${ARGN})
  file(SHA256 ${PROJECT_SOURCE_DIR}/engine/precompiled.h common)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/cmake_pch.hxx.gch.sum
    "${common} ${ARGN} ${Eigen3_VERSION} ${fmt_VERSION} ${Boost_VERSION} ${Qt6_VERSION} ${nlohmann_json_VERSION}")
endfunction()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engine/precompiled.h)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED)
find_package(fmt REQUIRED)

option(CREASE_ENGINE_ONLY "Build the engine and its tests, without the views and the program" OFF)
find_package(Qt6 REQUIRED COMPONENTS Core Gui Widgets OpenGL Test)

add_subdirectory(engine)
if(NOT CREASE_ENGINE_ONLY)
  add_subdirectory(views)
  add_subdirectory(app)
endif()

include(resources/packaging.cmake)

enable_testing()
add_subdirectory(tests)
