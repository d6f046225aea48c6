// SELECT customer, SUM(cents) FROM sales GROUP BY customer, and then a look-up of some customers' totals. The three
// steps are one submission: the number of groups stays on the device.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <random>
#include <vector>

#include <scoria/scoria.hpp>

namespace {

using std::uint32_t;

struct Sales {
  std::vector<uint32_t> customers;
  std::vector<uint32_t> cents;
};

/// One row for each customer, in ascending order, and for each wanted customer the first row that is not below it.
struct Totals {
  std::vector<uint32_t> customers;
  std::vector<uint32_t> cents;
  std::vector<uint32_t> rows;
};

/// Only even numbers are customers.
Sales make_sales(std::size_t count) {
  std::mt19937 random(1);
  std::uniform_int_distribution<uint32_t> customer(0, 4999);
  std::uniform_int_distribution<uint32_t> cents(1, 20'000);
  Sales sales;
  for (std::size_t i = 0; i < count; ++i) {
    sales.customers.push_back(2 * customer(random));
    sales.cents.push_back(cents(random));
  }
  return sales;
}

Totals group_by_customer(const scoria::Device& device, const Sales& sales, const std::vector<uint32_t>& wanted) {
  const scoria::Queue queue(device);
  const scoria::RadixSort<uint32_t, uint32_t> sort(device);
  const scoria::ReduceByKey<uint32_t, uint32_t> reduce(device);
  const scoria::Search<uint32_t> search(device);

  const scoria::Buffer<uint32_t> customers = queue.upload(sales.customers);
  const scoria::Buffer<uint32_t> cents = queue.upload(sales.cents);
  const scoria::Buffer<uint32_t> queries = queue.upload(wanted);
  const scoria::Buffer<uint32_t> group_customers(device, customers.size());
  const scoria::Buffer<uint32_t> group_cents(device, customers.size());
  const scoria::Buffer<uint32_t> groups(device, 1);
  const scoria::Buffer<uint32_t> rows(device, wanted.size());

  queue.submit([&](scoria::Commands& cmd) {
    sort(cmd, customers, cents);
    reduce.sum(cmd, customers, cents, group_customers, group_cents, groups);
    search.lower_bound(cmd, group_customers, queries, rows, {.sorted_count = groups});
  });

  const uint32_t count = queue.download(groups)[0];
  return {queue.download(group_customers.subspan(0, count)), queue.download(group_cents.subspan(0, count)),
          queue.download(rows)};
}

bool agrees_with_a_map(const Totals& totals, const Sales& sales, const std::vector<uint32_t>& wanted) {
  std::map<uint32_t, uint32_t> sums;
  for (std::size_t i = 0; i < sales.cents.size(); ++i) sums[sales.customers[i]] += sales.cents[i];
  Totals expected;
  for (const auto& [customer, cents] : sums) {
    expected.customers.push_back(customer);
    expected.cents.push_back(cents);
  }
  for (const uint32_t customer : wanted) {
    expected.rows.push_back(static_cast<uint32_t>(std::distance(sums.begin(), sums.lower_bound(customer))));
  }
  return totals.customers == expected.customers && totals.cents == expected.cents && totals.rows == expected.rows;
}

}  // namespace

int main() try {
  const scoria::Device device;
  const Sales sales = make_sales(200'000);
  const std::vector<uint32_t> wanted{0, 42, 43, 9998, 20'000};
  const Totals totals = group_by_customer(device, sales, wanted);

  std::cout << sales.cents.size() << " sales to " << totals.customers.size() << " customers, on " << device.info().name
            << '\n';
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const uint32_t row = totals.rows[i];
    std::cout << "customer " << wanted[i] << ": ";
    if (row < totals.customers.size() && totals.customers[row] == wanted[i]) {
      std::cout << totals.cents[row] << " cents\n";
    } else {
      std::cout << "no sales\n";
    }
  }
  const bool right = agrees_with_a_map(totals, sales, wanted);
  std::cout << (right ? "The results equal std::map's.\n" : "The results differ from std::map's.\n");
  return right ? 0 : 1;
} catch (const scoria::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
