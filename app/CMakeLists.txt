find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(window)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(crease ${sources})
target_compile_definitions(crease PRIVATE CREASE_VERSION="${PROJECT_VERSION}")
target_link_libraries(crease PRIVATE crease_window CLI11::CLI11 nlohmann_json::nlohmann_json)
crease_precompile(crease <nlohmann/json.hpp>)
