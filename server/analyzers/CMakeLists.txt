# The server's side: which targets there are and how to start their workers.
shadergauge_library(analyzers SOURCES analysis.cpp target.cpp vulkan/drivers.cpp vulkan/runtime.cpp USES sg_cost)

shadergauge_library(vulkan_worker
  SOURCES vulkan/worker/analyze.cpp vulkan/worker/device.cpp vulkan/worker/graphics_state.cpp
          vulkan/worker/partners.cpp vulkan/worker/pipeline.cpp vulkan/worker/spirv_writer.cpp
          vulkan/worker/statistics.cpp vulkan/worker/support.cpp
  USES sg_analyzers)
shadergauge_program(shadergauge-vulkan libexec/shadergauge SOURCES vulkan/worker/main.cpp USES sg_vulkan_worker)
