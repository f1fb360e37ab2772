shadergauge_library(lsp
  SOURCES actions.cpp diagnostics.cpp extensions.cpp hints.cpp hover.cpp server.cpp settings.cpp shader_view.cpp
          workspace.cpp
  USES sg_report)
