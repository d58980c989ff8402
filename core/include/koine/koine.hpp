#pragma once

#include <koine/algorithms.hpp>
#include <koine/argument.hpp>
#include <koine/buffer.hpp>
#include <koine/cache.hpp>
#include <koine/device.hpp>
#include <koine/error.hpp>
#include <koine/event.hpp>
#include <koine/graph.hpp>
#include <koine/half.hpp>
#include <koine/host_memory.hpp>
#include <koine/program.hpp>
#include <koine/queue.hpp>
#include <koine/range.hpp>
#include <koine/signature.hpp>
#include <koine/vector.hpp>
