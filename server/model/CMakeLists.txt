shadergauge_library(model SOURCES stage.cpp USES sg_system)
