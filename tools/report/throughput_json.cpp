#include "tools/report/throughput_json.hpp"

#include "tools/report/json_parts.hpp"

namespace sils::report {

std::string json_report(const run::Throughput& found) {
  using run::Throughput;
  const auto rate_json = [&](double amount) -> Json {
    if (found.cases == 0) return nullptr;
    const Throughput::Spread rate = found.rate_of(amount);
    return {{"median", rate.median}, {"min", rate.min}, {"max", rate.max}};
  };
  const auto task_json = [](const Throughput::Task& task) -> Json {
    return {{"name", task.name}, {"share", task.share}};
  };
  const auto component_json = [&](const Throughput::Component& component) -> Json {
    return {
        {"name", component.name}, {"share", component.share}, {"tasks", list_of(component.tasks, task_json)}};
  };
  Json report = run::start_report();
  report.update({{"target", found.target},
                 {"cases", found.cases},
                 {"cases_in_shared_process", found.restored_cases},
                 {"ticks", found.ticks},
                 {"simulated_seconds", found.simulated_seconds},
                 {"repeats", found.wall_seconds.size()},
                 {"wall_seconds", found.wall_seconds},
                 {"real_time_factor", rate_json(found.simulated_seconds)},
                 {"ticks_per_second", rate_json(static_cast<double>(found.ticks))},
                 {"cases_per_second", rate_json(static_cast<double>(found.cases))},
                 {"components", list_of(found.components, component_json)},
                 {"sils",
                  {{"ports", found.ports_share()},
                   {"recording", found.recording_share},
                   {"judging", found.judging_share}}},
                 {"profile_samples", found.profile_samples},
                 {"left_out", list_of(found.left_out, run::verdict_json)}});
  return finish(report);
}

}  // namespace sils::report
