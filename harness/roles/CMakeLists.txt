sils_library(sils_roles
  SOURCES
    tools/background_run.cpp tools/describing.cpp tools/executing.cpp tools/reviewing.cpp tools/simulating.cpp
    tools/submitting.cpp tools/tool_call.cpp
    implementer_area.cpp questions.cpp skills.cpp toolbox.cpp
  PUBLIC sils_report sils_session)
file(GLOB skills CONFIGURE_DEPENDS skills/*/SKILL.md)
sils_embed(sils_roles role_assets tools/tools.json ${skills} ../../docs/test-ir.md ../../docs/can.md)
