#include "support/gpu.hpp"

#include <mutex>
#include <utility>

#include <catch2/catch_test_macros.hpp>

namespace scoria::test {

struct Validation::Log {
  explicit Log(FakeDriver* driver) : fake(driver) {}
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() {
    constexpr std::size_t most_shown = 5;
    const std::vector<std::string> reports = take();
    for (std::size_t i = 0; i < reports.size() && i < most_shown; ++i) {
      FAIL_CHECK("Report " << i + 1 << " of " << reports.size() << ": " << reports[i]);
    }
  }

  std::vector<std::string> take() {
    std::vector<std::string> reports = fake != nullptr ? fake->take_problems() : std::vector<std::string>{};
    const std::lock_guard lock(mutex);
    for (std::string& message : std::exchange(messages, {})) reports.push_back(std::move(message));
    return reports;
  }

  FakeDriver* fake;
  std::mutex mutex;
  std::vector<std::string> messages;
};

Validation::Validation(FakeDriver* fake) : log_(std::make_shared<Log>(fake)) {
  // The loader unloads drivers and layers with the last instance. One that never dies spares each test the reload,
  // and lets a leak checker see their globals.
  [[maybe_unused]] static const auto* const keeps_them_loaded = new Instance({.validation = true});
}

InstanceOptions Validation::options() const {
  InstanceOptions options;
  options.validation = true;
  options.on_message = [log = log_](const Message& message) {
    const std::lock_guard lock(log->mutex);
    log->messages.push_back(message.text);
  };
  if (log_->fake != nullptr) options.get_instance_proc_addr = log_->fake->loader();
  return options;
}

std::vector<std::string> Validation::take_reports() { return log_->take(); }

std::shared_ptr<Observer> report_addresses(const Device& device, FakeDriver& fake) {
  class Reporter final : public Observer {
   public:
    explicit Reporter(FakeDriver& fake) : fake_(fake) {}

    void begin_command(Commands& cmd, const CommandInfo& command) override {
      std::vector<AddressAccess> accesses;
      for (const BufferAccess& use : command.accesses) {
        if (use.stage != Stage::compute || use.range.size == 0) continue;
        accesses.push_back({use.range.handle(), use.range.offset, use.range.size, use.access != Access::write,
                            use.access != Access::read});
      }
      fake_.declare(cmd.handle(), std::string(command.name), accesses);
    }

   private:
    FakeDriver& fake_;
  };

  auto reporter = std::make_shared<Reporter>(fake);
  observe(device, reporter);
  return reporter;
}

Gpu::Gpu(const DeviceOptions& options) : instance(validation.options()), device(instance, options), queue(device) {}

Gpu::Gpu(FakeDriver& fake, const DeviceOptions& options)
    : validation(&fake),
      instance(validation.options()),
      device(instance, options),
      queue(device),
      addresses_(report_addresses(device, fake)) {}

}  // namespace scoria::test
