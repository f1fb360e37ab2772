shadergauge_library(report SOURCES code_text.cpp explain_text.cpp json_report.cpp summary.cpp table.cpp text_report.cpp USES sg_engine sg_protocol)
