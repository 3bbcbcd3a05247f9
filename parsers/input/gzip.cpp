#include "parsers/input/gzip.h"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "parsers/input/signatures.h"

namespace dumpsleuth {
namespace {

// More than a block of `jcmd GC.heap_dump -gz`, so that each is inflated in one step.
constexpr std::size_t kChunkBytes = 2 << 20;
constexpr std::size_t kPackedBytesPerWorker = 1 << 18;
constexpr std::size_t kMostWorkers = 8;

// Inflates one gzip member at a time, a chunk at a time.
class MemberInflater {
 public:
  enum class Status : std::uint8_t { More, Done, Cut, Corrupt };

  explicit MemberInflater(std::string_view packed) : packed_(packed) {}

  void start(std::size_t offset) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_GZIP;
    position_ = offset;
  }

  // The chunk stays valid during the next call, so that it can be written meanwhile.
  std::string_view next_chunk() {
    std::swap(front_, back_);
    if (!front_) front_ = std::make_unique_for_overwrite<Chunk>();
    const std::size_t offered = std::min<std::size_t>(packed_.size() - position_, 1 << 30);
    state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed_.data() + position_));
    state_->avail_in = offered;
    state_->next_out = front_->data();
    state_->avail_out = kChunkBytes;
    const int result = isal_inflate(state_.get());
    position_ += offered - state_->avail_in;

    if (result < 0) {
      status_ = Status::Corrupt;
    } else if (state_->block_state == ISAL_BLOCK_FINISH) {
      status_ = Status::Done;
    } else {
      status_ = position_ == packed_.size() && state_->avail_out > 0 ? Status::Cut : Status::More;
    }
    return {reinterpret_cast<const char*>(front_->data()), kChunkBytes - state_->avail_out};
  }

  Status status() const { return status_; }
  std::size_t position() const { return position_; }

 private:
  using Chunk = std::array<std::uint8_t, kChunkBytes>;

  std::string_view packed_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  std::unique_ptr<Chunk> front_;
  std::unique_ptr<Chunk> back_;
  std::size_t position_ = 0;
  Status status_ = Status::More;
};

// A gzip file is a series of members, and only inflating one shows where the next begins. So workers start at each
// place that looks like a beginning, and then take turns: one whose place is where the last member ended writes its
// result, and any other drops it.
class ParallelInflater {
 public:
  ParallelInflater(std::string_view packed, Spool& out, const Progress& progress)
      : packed_(packed), out_(out), progress_(progress) {}

  bool run() {
    const std::size_t cores = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, kMostWorkers);
    std::vector<std::future<void>> others(std::min(cores - 1, packed_.size() / kPackedBytesPerWorker));
    for (auto& other : others) other = std::async(std::launch::async, [this] { work(); });
    work();
    for (auto& other : others) other.get();
    if (failure_) std::rethrow_exception(failure_);
    // Tapes and some transfers pad a file with zeros.
    return !is_cut_ && packed_.find_first_not_of('\0', member_end_) == std::string_view::npos;
  }

 private:
  void work() {
    MemberInflater inflater(packed_);
    std::unique_lock lock(mutex_);
    while (const std::optional<std::size_t> start = claim_start()) {
      const std::size_t ticket = tickets_++;
      lock.unlock();
      inflater.start(*start);
      const std::string_view chunk = inflater.next_chunk();
      lock.lock();
      turn_changed_.wait(lock, [&] { return turn_ == ticket; });
      if (*start == member_end_ && !failure_) {
        lock.unlock();
        const std::exception_ptr failure = try_to_write_member(inflater, chunk);
        lock.lock();
        failure_ = failure;
        is_cut_ = inflater.status() == MemberInflater::Status::Cut;
        member_end_ = inflater.position();
      }
      ++turn_;
      turn_changed_.notify_all();
    }
  }

  std::optional<std::size_t> claim_start() {
    if (failure_ || !signatures::is_gzip(packed_.substr(member_end_))) return std::nullopt;
    const std::string_view rest = packed_.substr(std::max(searched_, member_end_));
    const std::size_t found = rest.find(signatures::kGzip);
    searched_ = found == std::string_view::npos ? packed_.size() : packed_.size() - rest.size() + found + 1;
    return found == std::string_view::npos ? std::nullopt : std::optional(searched_ - 1);
  }

  std::exception_ptr try_to_write_member(MemberInflater& inflater, std::string_view chunk) {
    try {
      write_member(inflater, chunk);
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void write_member(MemberInflater& inflater, std::string_view chunk) {
    while (inflater.status() == MemberInflater::Status::More) {
      report(inflater);
      std::future<void> writing = std::async(std::launch::async, [this, chunk] { out_.append(chunk); });
      chunk = inflater.next_chunk();
      writing.get();
    }
    if (inflater.status() == MemberInflater::Status::Corrupt) {
      throw InputError(fmt::format("{}: byte {}", out_.name(), inflater.position()),
                       "the gzip data is corrupt at or before this point; copy the file again, in binary mode");
    }
    out_.append(chunk);
    report(inflater);
  }

  void report(const MemberInflater& inflater) const {
    if (progress_) progress_("Unpacking", inflater.position(), packed_.size());
  }

  std::string_view packed_;
  Spool& out_;
  const Progress& progress_;

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  std::size_t tickets_ = 0;
  std::size_t turn_ = 0;
  std::size_t searched_ = 0;
  std::size_t member_end_ = 0;
  bool is_cut_ = false;
  std::exception_ptr failure_;
};

}  // namespace

bool inflate_gzip(std::string_view packed, Spool& out, const Progress& progress) {
  return ParallelInflater(packed, out, progress).run();
}

}  // namespace dumpsleuth
