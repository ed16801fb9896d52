weft_add_program(text_stats text_stats.cpp)
weft_add_program(tour tour.cpp)
