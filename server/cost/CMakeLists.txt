shadergauge_library(cost SOURCES aco_ir.cpp budget.cpp comparison.cpp liveness.cpp metrics.cpp occupancy.cpp wording.cpp USES sg_model)
