#include "support/output_files.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/read_file.hpp"

namespace netbake::generator {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause, const std::string& hint = {}) {
    throw error(fmt::format("{}: cannot be written: {}", path.string(), cause), hint);
}

void require(bool succeeded, const fs::path& path) {
    if (!succeeded) cannot_write(path, std::generic_category().message(errno));
}

/// The file that writing to `path` should replace or create: the end of its chain of links.
fs::path final_target(const fs::path& path) {
    std::error_code problem;
    const fs::file_status status = fs::status(path, problem);
    if (!fs::status_known(status)) cannot_write(path, problem.message());
    if (fs::is_directory(status)) cannot_write(path, "it is a folder");
    if (fs::exists(status) && !fs::is_regular_file(status)) cannot_write(path, "it is not an ordinary file");
    if (fs::exists(status)) require(::access(path.c_str(), W_OK) == 0, path);

    fs::path target = fs::absolute(path);
    while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);
    if (!fs::is_directory(target.parent_path())) {
        cannot_write(path, fmt::format("there is no folder {}", target.parent_path().string()), "create it first");
    }
    return fs::canonical(target.parent_path()) / target.filename();
}

/// Puts off the signals that end a program, so that none of them leaves a temporary file behind.
class deferred_signals {
public:
    deferred_signals() {
        sigset_t deferred;
        sigemptyset(&deferred);
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&deferred, signal);
        ::pthread_sigmask(SIG_BLOCK, &deferred, &before_);
    }
    ~deferred_signals() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    deferred_signals(const deferred_signals&) = delete;
    deferred_signals& operator=(const deferred_signals&) = delete;

private:
    sigset_t before_{};
};

/// A temporary file beside its target, which vanishes unless it is committed.
class staged_file {
public:
    explicit staged_file(const fs::path& path) : path_(path), target_(final_target(path)) {
        static std::atomic<unsigned> serial;
        do {
            temporary_ = target_.parent_path() / fmt::format(".netbake-{}-{}.tmp", ::getpid(), serial++);
            descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        } while (descriptor_ < 0 && errno == EEXIST);
        require(descriptor_ >= 0, path_);
    }
    ~staged_file() {
        ::close(descriptor_);
        ::unlink(temporary_.c_str());
    }
    staged_file(const staged_file&) = delete;
    staged_file& operator=(const staged_file&) = delete;

    const fs::path& target() const { return target_; }

    void fill(std::string_view text) {
        inherit_access();
        while (!text.empty()) {
            const ssize_t written = ::write(descriptor_, text.data(), text.size());
            require(written >= 0, path_);
            text.remove_prefix(static_cast<std::size_t>(written));
        }
        require(::fsync(descriptor_) == 0, path_);
    }

    void commit() { require(std::rename(temporary_.c_str(), target_.c_str()) == 0, path_); }

private:
    /// As far as allowed: only root may give a file away, and some file systems have no permissions.
    void inherit_access() const {
        struct stat old{};
        if (::stat(target_.c_str(), &old) != 0) return;
        std::ignore = ::fchown(descriptor_, old.st_uid, old.st_gid);
        std::ignore = ::fchmod(descriptor_, old.st_mode & 0777U);
    }

    fs::path path_;
    fs::path target_;
    fs::path temporary_;
    int descriptor_ = -1;
};

/// New contents that are ready to go into place, and what it takes to put the old ones back.
class replacement {
public:
    replacement(const output_file& file, bool may_be_undone) : fresh_(file.path) {
        fresh_.fill(file.text);
        if (may_be_undone && fs::exists(file.path)) old_.emplace(file.path).fill(read_file(file.path, SIZE_MAX));
    }

    void commit() { fresh_.commit(); }

    void undo() {
        if (old_) {
            old_->commit();
        } else {
            fs::remove(fresh_.target());
        }
    }

private:
    staged_file fresh_;
    std::optional<staged_file> old_;
};

}  // namespace

void check_output_paths(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
    const deferred_signals deferred;
    std::set<fs::path> targets;
    for (const fs::path& output : outputs) {
        for (const fs::path& input : inputs) {
            if (std::error_code absent; fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent)) {
                cannot_write(output, fmt::format("it would replace the input {}", input.string()),
                             "choose another name");
            }
        }
        const staged_file trial(output);
        if (!targets.insert(trial.target()).second) cannot_write(output, "it is named as an output twice");
    }
}

void write_files(std::span<const output_file> files) {
    const deferred_signals deferred;
    std::deque<replacement> replacements;
    for (const output_file& file : files) replacements.emplace_back(file, &file != &files.back());

    std::size_t committed = 0;
    try {
        for (; committed < replacements.size(); ++committed) replacements[committed].commit();
    } catch (const error&) {
        while (committed > 0) replacements[--committed].undo();
        throw;
    }
}

}  // namespace netbake::generator
