shadergauge_library(protocol
  SOURCES connection.cpp framing.cpp json.cpp text_document.cpp types.cpp uri.cpp
  USES nlohmann_json::nlohmann_json)
