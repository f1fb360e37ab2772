shadergauge_library(project
  SOURCES baseline.cpp config.cpp discovery.cpp glob.cpp project.cpp settings.cpp toml_reader.cpp
  USES sg_frontend sg_analyzers sg_protocol tomlplusplus::tomlplusplus)
