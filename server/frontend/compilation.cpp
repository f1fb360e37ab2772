#include "frontend/compilation.hpp"

#include "system/codec_impl.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"

namespace shadergauge {

template std::string encode(const CompileRequest&);
template CompileRequest decode(std::string_view);
template std::string encode(const Compilation&);
template Compilation decode(std::string_view);

std::string CompileRequest::identity() const {
  CompileRequest without_text = *this;
  without_text.sources = Sources::of({});
  return sources->digest + encode(without_text);
}

Launch frontend_launch(const std::string& dxc_setting) {
  const fs::path program = helper_program("shadergauge-frontend");
  const auto dxc = find_program(dxc_setting.empty() ? "dxc" : dxc_setting);
  Launch launch{.name = "the front end", .command = {{program.string()}, whole_environment(), {}}};
  if (dxc) {
    launch.command.arguments.push_back(dxc->string());
    launch.needs_scratch = true;
  }
  launch.identity = digest({file_stamp(program), dxc ? program_stamp(*dxc) : ""});
  return launch;
}

}  // namespace shadergauge
