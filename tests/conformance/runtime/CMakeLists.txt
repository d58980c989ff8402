target_sources(koine-conformance PRIVATE
  algorithms.cpp arguments.cpp buffers.cpp captures.cpp programs.cpp queues.cpp ranges.cpp resources.cpp
  checks.cpp driver_limits.cpp headers.cpp linking.cpp optimizer.cpp reasons.cpp shared_memory.cpp tuning.cpp)
target_sources(koine-conformance PRIVATE cpp_kernels.cpp matrix_tiles.cpp sized_sub_groups.cpp)
