shadergauge_library(cost
  SOURCES aco_ir.cpp budget.cpp comparison.cpp hardware.cpp liveness.cpp metrics.cpp occupancy.cpp spill_slots.cpp
          wording.cpp
  USES sg_model)
