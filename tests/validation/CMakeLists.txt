add_library(layered_driver MODULE layered_driver.cpp)
target_link_libraries(layered_driver PRIVATE ${CMAKE_DL_LIBS})
