# The extension module of the Python package. pyproject.toml builds it, and installs the rest of
# Koine beside it, under koine/_root.

find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN koine
  native/arguments.cpp native/bind_algorithms.cpp native/bind_arrays.cpp native/bind_devices.cpp
  native/bind_graphs.cpp native/bind_images.cpp native/bind_programs.cpp native/bind_queues.cpp
  native/bind_tuning.cpp native/interpreter.cpp native/module.cpp native/operand.cpp
  native/tensor.cpp native/tracked_queue.cpp native/work.cpp)
target_link_libraries(_core PRIVATE koine koine_support)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/_root/lib")
# With a RUNPATH, the interpreter's own RPATH would be passed over. In a conda environment that loads
# the system's older libstdc++, after which PyTorch cannot be imported.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core LIBRARY DESTINATION koine COMPONENT python)

# A wheel cannot hold links, so the library has only one name.
set_property(TARGET koine PROPERTY VERSION)
set_property(TARGET koine PROPERTY SOVERSION)
