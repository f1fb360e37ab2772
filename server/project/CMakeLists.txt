shadergauge_library(project
  SOURCES config.cpp discovery.cpp glob.cpp project.cpp settings.cpp toml_reader.cpp
  USES sg_frontend sg_analyzers tomlplusplus::tomlplusplus)
