# A program that uses an installed engine.
cmake_minimum_required(VERSION 3.22)
project(Outside LANGUAGES CXX)
find_package(Crease REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE Crease::engine)
