#include "harness/report.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace bench {
namespace {

std::string decimal(double value, int places) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*f", places, value);
  return text.data();
}

std::string time_text(const Measurement& side) { return decimal(side.microseconds, side.microseconds < 100 ? 2 : 1); }

std::string scratch_text(const Measurement& side) {
  if (!side.scratch_bytes) return "-";
  const double kib = static_cast<double>(*side.scratch_bytes) / 1024;
  return kib < 1024 ? decimal(kib, 1) + " KiB" : decimal(kib / 1024, 1) + " MiB";
}

void print_row(int name_width, const std::array<std::string, 7>& cells) {
  std::printf("%-*s %11s %11s %7s %12s %12s  %s\n", name_width, cells[0].c_str(), cells[1].c_str(), cells[2].c_str(),
              cells[3].c_str(), cells[4].c_str(), cells[5].c_str(), cells[6].c_str());
}

void print_note(std::string note) {
  std::replace(note.begin(), note.end(), '\n', ' ');
  std::printf("# %s\n", note.c_str());
}

}  // namespace

Report::Report(bool tsv, std::size_t name_width, const std::vector<std::string>& notes)
    : tsv_(tsv), name_width_(static_cast<int>(name_width)) {
  for (const std::string& note : notes) print_note(note);
  print_note("commit: " SCORIA_COMMIT);
  if (!tsv_) print_row(name_width_, {"case", "ours, us", "peer, us", "ratio", "our scratch", "peer scratch", "peer"});
}

void Report::starting(const std::string& name, std::size_t number, std::size_t total) const {
  std::fflush(stdout);
  // In a table the progress line is overwritten by the row that follows it.
  std::fprintf(stderr, "[%zu/%zu] %s%c", number, total, name.c_str(), tsv_ ? '\n' : '\r');
}

void Report::finished(const std::string& name, const Result& result, const std::vector<std::string>& notes) const {
  const Measurement& ours = result.ours;
  if (tsv_) {
    const std::string peer = result.peer ? decimal(result.peer->microseconds, 3) : "nan";
    std::printf("%s\t%.3f\t%s\n", name.c_str(), ours.microseconds, peer.c_str());
  } else if (result.peer) {
    const Measurement& peer = *result.peer;
    print_row(name_width_, {name, time_text(ours), time_text(peer), decimal(peer.microseconds / ours.microseconds, 2),
                            scratch_text(ours), scratch_text(peer), result.peer_name});
  } else {
    print_row(name_width_, {name, time_text(ours), "-", "-", scratch_text(ours), "-", "-"});
  }
  for (const std::string& note : notes) print_note("  " + note);
}

void Report::abandoned(const std::string& name, const std::string& outcome) const { print_note(name + " " + outcome); }

}  // namespace bench
