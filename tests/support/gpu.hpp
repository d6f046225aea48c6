#pragma once

#include <memory>
#include <string>
#include <vector>

#include <scoria/command/queue.hpp>

#include "support/fake_driver.hpp"

namespace scoria::test {

/// Collects what the validation layers and the fake driver report. What has not been taken by the time this and its
/// instances are gone fails the running test.
class Validation {
 public:
  explicit Validation(FakeDriver* fake = nullptr);

  /// For an instance under core and synchronisation validation, on the fake driver if there is one.
  [[nodiscard]] InstanceOptions options() const;
  /// For a test that expects reports.
  std::vector<std::string> take_reports();

 private:
  struct Log;
  std::shared_ptr<Log> log_;
};

/// Tells the fake driver's barrier checker of the ranges that kernels reach by address, while the result lives.
[[nodiscard]] std::shared_ptr<Observer> report_addresses(const Device& device, FakeDriver& fake);

/// A device for one test, under validation: any message fails the test.
class Gpu {
 public:
  explicit Gpu(const DeviceOptions& options = {});
  /// On the fake driver, whose problems, such as a missing barrier, also fail the test.
  explicit Gpu(FakeDriver& fake, const DeviceOptions& options = {});

  Validation validation;
  Instance instance;
  Device device;
  Queue queue;

 private:
  std::shared_ptr<Observer> addresses_;
};

}  // namespace scoria::test
