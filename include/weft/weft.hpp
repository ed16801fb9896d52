// All of weft: include this one header.
#pragma once

#include <weft/config/annotations.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
#include <weft/algorithm/copy.hpp>
#include <weft/algorithm/copy_batched.hpp>
#include <weft/algorithm/count.hpp>
#include <weft/algorithm/fill.hpp>
#include <weft/algorithm/for_each.hpp>
#include <weft/algorithm/reduce.hpp>
#include <weft/algorithm/scan.hpp>
#include <weft/algorithm/store.hpp>
#include <weft/algorithm/transform.hpp>
#include <weft/block/adjacent.hpp>
#include <weft/block/exchange.hpp>
#include <weft/block/histogram.hpp>
#include <weft/block/load_store.hpp>
#include <weft/block/merge_sort.hpp>
#include <weft/block/radix_sort.hpp>
#include <weft/block/reduce.hpp>
#include <weft/block/run_length_decode.hpp>
#include <weft/block/scan.hpp>
#include <weft/memory/usm.hpp>
#include <weft/thread/load_store.hpp>
#include <weft/views/adjacent.hpp>
#include <weft/views/discard.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/scan.hpp>
#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>
#include <weft/warp/segmented.hpp>
WEFT_ALLOW_HOST_CALLS_END
