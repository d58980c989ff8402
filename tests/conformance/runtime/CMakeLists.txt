target_sources(koine-conformance PRIVATE
  arguments.cpp buffers.cpp programs.cpp queues.cpp ranges.cpp resources.cpp shared_memory.cpp)
