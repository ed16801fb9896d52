// All of weft: include this one header.
#pragma once

#include <weft/config/annotations.hpp>

WEFT_ALLOW_HOST_CALLS_BEGIN
#include <weft/algorithm/copy.hpp>
#include <weft/algorithm/count.hpp>
#include <weft/algorithm/fill.hpp>
#include <weft/algorithm/for_each.hpp>
#include <weft/algorithm/reduce.hpp>
#include <weft/algorithm/scan.hpp>
#include <weft/algorithm/store.hpp>
#include <weft/algorithm/transform.hpp>
#include <weft/block/reduce.hpp>
#include <weft/block/scan.hpp>
#include <weft/views/adjacent.hpp>
#include <weft/views/discard.hpp>
#include <weft/views/enumerate.hpp>
#include <weft/views/filter.hpp>
#include <weft/views/iota.hpp>
#include <weft/views/scan.hpp>
#include <weft/views/transform.hpp>
#include <weft/views/zip.hpp>
WEFT_ALLOW_HOST_CALLS_END
