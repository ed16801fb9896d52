// All the thread, warp and block primitives. With them come the headers of CUB or rocPRIM.
#pragma once

#include <weft/config/begin.hpp>

#include <weft/block/adjacent.hpp>
#include <weft/block/collectives.hpp>
#include <weft/block/histogram.hpp>
#include <weft/block/load_store.hpp>
#include <weft/block/run_length_decode.hpp>
#include <weft/block/sort.hpp>
#include <weft/thread/load_store.hpp>

#include <weft/config/end.hpp>
