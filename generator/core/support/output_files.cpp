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

/// Anyone may read and write, less what the user's umask takes away. This is what fopen gives.
constexpr mode_t new_file_permissions = 0666;

/// Read, write and execute, without the bits that set a user or a group.
constexpr mode_t permission_bits = 0777;

[[noreturn]] void cannot_write(const fs::path& path, std::string_view cause, const std::string& hint = {}) {
    throw error(fmt::format("{}: cannot be written: {}", path.string(), cause), hint);
}

/// For the result of a system call, which has left the cause of a failure in errno.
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

/// A hidden name that no other thread or running process will choose.
std::string next_temporary_name() {
    static std::atomic<unsigned> names_made;
    const unsigned serial = names_made.fetch_add(1);
    return fmt::format(".netbake-{}-{}.tmp", ::getpid(), serial);
}

/// A temporary file beside its target, which vanishes unless it is committed.
class staged_file {
public:
    explicit staged_file(const fs::path& path) : path_(path), target_(final_target(path)) {
        // The name may be taken by a file that a killed process left, so it tries until one is free.
        do {
            temporary_ = target_.parent_path() / next_temporary_name();
            descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_permissions);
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

    /// The bytes reach the disk before any rename does, so a power cut leaves the old file or the new one.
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
    /// Takes the owner and the permissions of the file that it will replace. Failure is ignored, since only root may
    /// give a file away, and some file systems have no permissions.
    void inherit_access() const {
        struct stat old{};
        if (::stat(target_.c_str(), &old) != 0) return;
        std::ignore = ::fchown(descriptor_, old.st_uid, old.st_gid);
        std::ignore = ::fchmod(descriptor_, old.st_mode & permission_bits);
    }

    fs::path path_;  ///< as the user gave it, for messages
    fs::path target_;
    fs::path temporary_;
    int descriptor_ = -1;
};

/// New contents that are ready to go into place, and what it takes to put the old ones back.
class replacement {
public:
    replacement(const output_file& file, bool may_be_undone) : fresh_(file.path) {
        fresh_.fill(file.text);
        if (may_be_undone && fs::exists(file.path)) {
            old_.emplace(file.path);
            old_->fill(read_file(file.path, SIZE_MAX));
        }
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
    std::optional<staged_file> old_;  ///< a copy of what the file held, if it existed
};

/// Whether writing the output would replace the input. A file that does not exist yet replaces nothing.
bool is_same_file(const fs::path& output, const fs::path& input) {
    std::error_code does_not_exist;
    return fs::equivalent(output, input == "-" ? "/dev/stdin" : input, does_not_exist);
}

}  // namespace

void check_output_paths(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
    const deferred_signals deferred;
    std::set<fs::path> targets;
    for (const fs::path& output : outputs) {
        for (const fs::path& input : inputs) {
            if (is_same_file(output, input)) {
                cannot_write(output, fmt::format("it would replace the input {}", input.string()),
                             "choose another name");
            }
        }

        // The only sure test of whether a file can be made is to make one.
        const staged_file trial(output);
        const bool is_new = targets.insert(trial.target()).second;
        if (!is_new) cannot_write(output, "it is named as an output twice");
    }
}

void write_files(std::span<const output_file> files) {
    const deferred_signals deferred;
    std::deque<replacement> replacements;  // a deque, because they cannot be moved
    for (const output_file& file : files) {
        // Nothing can fail after the last file is in place, so its old contents need no copy.
        const bool may_be_undone = &file != &files.back();
        replacements.emplace_back(file, may_be_undone);
    }

    std::size_t committed = 0;
    try {
        for (replacement& each : replacements) {
            each.commit();
            ++committed;
        }
    } catch (const error&) {
        for (std::size_t k = committed; k > 0; --k) replacements[k - 1].undo();
        throw;
    }
}

}  // namespace netbake::generator
