#include "vecu/runtime/loaded_ecu.hpp"

#include "bus/can/runtime/can_network.hpp"
#include "bus/kind/loaded.hpp"
#include "vecu/runtime/virtual_ecu.hpp"

namespace sils::runtime {
namespace {

class LoadedEcu final : public kind::Loaded {
 public:
  explicit LoadedEcu(std::string_view body)
      : plan_(wire::decode<EcuPlan>(body)), memory_(plan_.image, plan_.power || plan_.firmware) {}

  [[nodiscard]] std::unique_ptr<Component> create(const kind::RunContext& run) override {
    auto ecu = std::make_unique<VirtualEcu>(run.name, plan_, run.time, run.initial, memory_);
    if (run.network != nullptr) ecu->join(run.network->buses(), run.node);
    if (plan_.image.observed) ecu->use_observer(observer_.emplace(plan_, memory_, run.node));
    latest_ = ecu.get();
    return ecu;
  }
  void keep_copy() override { memory_.keep_copy(); }
  void restore() override { memory_.restore(); }
  [[nodiscard]] std::size_t read_probe(std::span<char> buffer) const override {
    return plan_.image.probe ? memory_.read_probe(buffer) : latest_->read_access_log(buffer);
  }
  void observe(std::span<std::byte> log, Tick last_tick) override {
    if (observer_) observer_->use_log(*reinterpret_cast<sils_event_log*>(log.data()), last_tick);
  }

 private:
  EcuPlan plan_;
  EcuMemory memory_;
  std::optional<Observer> observer_;
  /// A probe is read at the end of a run, while its component still exists.
  const VirtualEcu* latest_ = nullptr;
};

}  // namespace

std::shared_ptr<kind::Loaded> load_ecu(std::string_view plan_body) {
  return std::make_shared<LoadedEcu>(plan_body);
}

}  // namespace sils::runtime
