#pragma once

// All of Scoria but <scoria/fft.hpp>, <scoria/glsl.hpp>, <scoria/tune.hpp> and the headers under <scoria/interop/>.

#include <scoria/algorithm/histogram.hpp>
#include <scoria/algorithm/permute.hpp>
#include <scoria/algorithm/random.hpp>
#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/algorithm/scan.hpp>
#include <scoria/algorithm/search.hpp>
#include <scoria/algorithm/sequence.hpp>
#include <scoria/command/queue.hpp>
#include <scoria/core/half.hpp>
#include <scoria/device/device.hpp>
#include <scoria/dispatch/elementwise.hpp>
#include <scoria/dispatch/operator.hpp>
#include <scoria/dispatch/predicate.hpp>
#include <scoria/kernel/kernel.hpp>
#include <scoria/memory/buffer.hpp>
#include <scoria/memory/image.hpp>
#include <scoria/memory/mapping.hpp>
#include <scoria/memory/pool.hpp>
#include <scoria/memory/sampler.hpp>
#include <scoria/profile/compile_statistics.hpp>
#include <scoria/profile/counter_session.hpp>
#include <scoria/profile/profiler.hpp>
#include <scoria/profile/steps.hpp>
#include <scoria/query/query_pool.hpp>
#include <scoria/sort/merge.hpp>
#include <scoria/sort/radix_sort.hpp>
#include <scoria/sort/segmented_sort.hpp>
#include <scoria/sort/top_k.hpp>
