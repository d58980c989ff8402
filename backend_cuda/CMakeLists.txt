koine_add_backend(cuda api.cpp backend.cpp)
add_subdirectory(compiler)
