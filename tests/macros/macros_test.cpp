// weft's headers compile after the common macros of C, Qt, X11, Windows and curses, and leave them defined.
#include <gtest/gtest.h>

#include "foreign_macros.hpp"
// The macros come first. Then come a header by itself, and one that nests several.
#include <weft/memory/device_vector.hpp>
static_assert(FOREIGN_MACROS_NOW == foreign_macros_before);
#include <weft/weft.hpp>

namespace test {

TEST(foreign_macros, are_still_defined) { EXPECT_EQ(FOREIGN_MACROS_NOW, foreign_macros_before); }

TEST(foreign_macros, leave_the_templates_working) {
  const weft::device_vector<int> ones(10, 1);
  EXPECT_EQ(
      weft::reduce(weft::device, ones | weft::views::scan() | weft::views::pairwise | weft::views::keys), 45);
}

}  // namespace test
