# The tests' own code does little of their work, and compiles far faster with less optimization.
add_compile_options(-O1)

# One Qt Test program for each file.
function(crease_test file)
  get_filename_component(name ${file} NAME_WE)
  add_executable(${name} ${file})
  set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
  add_test(NAME ${name} COMMAND ${name} -silent)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(test_headers PRIVATE Qt6::Test crease_engine)
crease_precompile(test_headers <QTest> <random>)

file(GLOB engine_tests CONFIGURE_DEPENDS engine/*_test.cpp)
foreach(file IN LISTS engine_tests)
  crease_test(${file} crease_engine)
  get_filename_component(name ${file} NAME_WE)
  target_precompile_headers(${name} REUSE_FROM test_headers)
endforeach()

add_custom_target(benchmarks)
function(crease_benchmark name)
  add_executable(${name} benchmarks/${name}.cpp)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_dependencies(benchmarks ${name})
endfunction()
crease_benchmark(engine_benchmark crease_engine)

# It is built here too, so that it is linted.
add_library(outside OBJECT outside/main.cpp)
target_link_libraries(outside PRIVATE crease_engine)
add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME outside COMMAND ${CMAKE_CTEST_COMMAND}
  --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/outside ${CMAKE_CURRENT_BINARY_DIR}/outside
  --build-generator ${CMAKE_GENERATOR}
  --build-options -DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_BINARY_DIR}/installed -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
  --test-command outside)
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(outside PROPERTIES FIXTURES_REQUIRED installed)

if(NOT CREASE_ENGINE_ONLY)
  file(GLOB app_tests CONFIGURE_DEPENDS app/*_test.cpp views/*_test.cpp)
  foreach(file IN LISTS app_tests)
    crease_test(${file} crease_window)
    get_filename_component(name ${file} NAME_WE)
    add_dependencies(${name} crease)
    target_compile_definitions(${name} PRIVATE CREASE_PROGRAM="$<TARGET_FILE:crease>")
  endforeach()
  find_package(VTK REQUIRED COMPONENTS IOXML)
  target_link_libraries(export_test PRIVATE VTK::IOXML)
  foreach(name window_benchmark launch_benchmark command_benchmark)
    crease_benchmark(${name} Qt6::Test crease_window)
    add_dependencies(${name} crease)
    target_compile_definitions(${name} PRIVATE CREASE_PROGRAM="$<TARGET_FILE:crease>")
  endforeach()
  include(app/display.cmake)
endif()
