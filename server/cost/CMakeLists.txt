shadergauge_library(cost SOURCES budget.cpp metrics.cpp occupancy.cpp wording.cpp USES sg_model)
