// All the thread, warp and block primitives. With them come the headers of CUB or rocPRIM.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/block/adjacent.hpp>
#include <weft/block/histogram.hpp>
#include <weft/block/load_store.hpp>
#include <weft/block/merge_sort.hpp>
#include <weft/block/radix_sort.hpp>
#include <weft/block/reduce.hpp>
#include <weft/block/run_length_decode.hpp>
#include <weft/thread/load_store.hpp>
#include <weft/warp/segmented.hpp>

#include <weft/config/end.hpp>
