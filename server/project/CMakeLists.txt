shadergauge_library(project
  SOURCES baseline.cpp config.cpp discovery.cpp glob.cpp project.cpp reading.cpp settings.cpp snapshot.cpp toml_reader.cpp
  USES sg_frontend sg_analyzers sg_protocol tomlplusplus::tomlplusplus)
