shadergauge_library(engine
  SOURCES as_recorded.cpp batch.cpp cache.cpp code.cpp engine.cpp evaluation.cpp explain.cpp explanation.cpp live_shader.cpp
          probe.cpp regression.cpp result.cpp scheduler.cpp worker_pool.cpp
  USES sg_project)
