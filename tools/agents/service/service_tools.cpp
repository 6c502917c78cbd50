#include "tools/agents/service/service_tools.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bus/base/input_error.hpp"
#include "bus/base/percent_coding.hpp"
#include "bus/os/files.hpp"
#include "tools/agents/client/client.hpp"

namespace sils::service {
namespace {

namespace fs = std::filesystem;

model::ToolResult invoke(const client::Call& call) {
  try {
    const http::Response response = client::send(call);
    if (response.status < 400) return {response.body};
    return {fmt::format("the tool answered {}: {}", response.status, response.body), true};
  } catch (const client::TransportError& error) {
    return {fmt::format("the tool at {}", error.what()), true};
  }
}

model::ToolResult read_below(const fs::path& workspace, const std::string& name) {
  constexpr std::uintmax_t kLargestMebibytes = 8;
  std::error_code error;
  const fs::path file = fs::canonical(workspace / name, error);
  // All three causes give the same message, so that nothing is revealed about files outside the workspace.
  if (error || std::ranges::mismatch(workspace, file).in1 != workspace.end() ||
      !fs::is_regular_file(file, error))
    return {fmt::format("the workspace has no file \"{}\"", name), true};
  if (fs::file_size(file, error) > kLargestMebibytes << 20U)
    return {fmt::format("\"{}\" is larger than {} MiB", name, kLargestMebibytes), true};
  try {
    return {os::read_file(file)};
  } catch (const InputError& failure) {
    return {failure.what(), true};
  }
}

}  // namespace

model::Tool remote_tool(const DeclaredTool& declared, const http::Url& server,
                        std::function<std::stop_token()> interruption) {
  model::Tool tool = declared.tool;
  tool.call = [url = server.below("/invoke/" + percent_encoded(tool.name)), timeout = declared.timeout,
               stop = std::move(interruption)](const nlohmann::json& arguments) {
    return invoke({.url = url, .body = arguments.dump(), .timeout = timeout, .stop = stop()});
  };
  return tool;
}

model::Tool read_file_tool(const fs::path& workspace) {
  return {
      .name = "read_file",
      .description = "Read a text file of the workspace. The path is relative to the workspace.",
      .schema = nlohmann::json::parse(
          R"({"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]})"),
      .call = [workspace](
                  const nlohmann::json& arguments) { return read_below(workspace, arguments.at("path")); },
      .repeatable = true};
}

}  // namespace sils::service
