#include <doctest/doctest.h>

#include "engine/cache.hpp"
#include "project/glob.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"
#include "system/scratch.hpp"
#include "system/text.hpp"

using namespace shadergauge;
using namespace std::string_literals;

TEST_CASE("globs") {
  CHECK(matches_glob("post/*.hlsl", "post/blur.hlsl"));
  CHECK(matches_glob("**/*.{vert,frag}", "a.frag"));
  CHECK(matches_glob("./a/**/b?.comp", "a/x/y/b1.comp"));
  CHECK(matches_glob("generated/**", "generated"));
  CHECK(matches_glob("generated", "generated/deep/a.comp"));
  CHECK_FALSE(matches_glob("*.hlsl", "post/blur.hlsl"));
  CHECK_FALSE(matches_glob("gen", "generated/a.comp"));
}

TEST_CASE("text is decoded by its mark, with one character for each stray byte") {
  CHECK(decode_text("\xEF\xBB\xBF"
                    "a") == "a");
  CHECK(decode_text("\xFF\xFE"
                    "a\0\x3D\xD8\x00\xDE"s) == "a😀");
  CHECK(decode_text("\xFE\xFF\0a"s) == "a");
  CHECK(decode_text("\xE9\xE9!") == "\uFFFD\uFFFD!");
}

TEST_CASE("the CPU quota is the tightest of the cgroup and its parents") {
  const ScratchFolder mount(temporary_folder());
  fs::create_directories(mount.path() / "a/b");
  write_file(mount.path() / "a/b/cpu.max", "max 100000\n");
  CHECK(cgroup_cpu_quota("0::/a/b\n", mount.path()) == std::nullopt);
  write_file(mount.path() / "a/cpu.max", "250000 100000\n");
  CHECK(cgroup_cpu_quota("0::/a/b\n", mount.path()) == 3);

  fs::create_directories(mount.path() / "cpu,cpuacct");
  write_file(mount.path() / "cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  write_file(mount.path() / "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  CHECK(cgroup_cpu_quota("3:memory:/x\n2:cpu,cpuacct:/docker/1\n", mount.path()) == 1);
}

TEST_CASE("the memory cache drops the least recently used") {
  MemoryCache cache(8);
  cache.put("a", "1111");
  cache.put("b", "2222");
  CHECK(cache.get("a") == "1111");
  cache.put("c", "3333");
  CHECK(cache.get("b") == std::nullopt);
  CHECK(cache.get("a") == "1111");
}

TEST_CASE("the disk cache stays within its size, and a damaged entry is a miss") {
  constexpr size_t capacity = size_t{1} << 20;
  const ScratchFolder folder(temporary_folder());
  DiskCache cache(folder.path(), capacity);
  std::string key;
  for (int number = 0; number < 1000; ++number) {
    key = digest({std::to_string(number)});
    cache.put(key, std::string(4000, 'x'));
  }
  size_t total = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
    total += entry.is_regular_file() ? entry.file_size() : 0;
  }
  CHECK(total <= capacity);
  CHECK(total > capacity / 2);
  CHECK(DiskCache(folder.path(), capacity).get(key) == std::string(4000, 'x'));
  fs::resize_file(folder.path() / key.substr(0, 1) / key, 100);
  CHECK(cache.get(key) == std::nullopt);
}
