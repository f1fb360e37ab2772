#include "project/snapshot.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "system/host.hpp"
#include "system/scratch.hpp"

using namespace shadergauge;

TEST_CASE("a snapshot holds the text of its layer, whatever happens later") {
  const ScratchFolder folder(temporary_folder());
  const fs::path root = real_path(folder.path());
  const std::string shader = (root / "a.comp").string();
  const std::string header = (root / "b.h").string();
  write_file(root / "shadergauge.toml", "");
  write_file(shader, "#define NAME \"b.h\"\n#include NAME\n#include \"missing.h\"\n");
  write_file(header, "saved");
  Project project;
  project.set_buffer(header, "typed");

  const Snapshot typed = take_snapshot(project, {shader});
  const Snapshot saved = take_snapshot(project, {.path = shader, .layer = Layer::disk});
  const Snapshot tried = take_snapshot(project, {.path = shader, .overlays = {{header, "tried"}}});
  write_file(header, "later");
  project.drop_buffer(header);

  CHECK(typed.sources->find(header)->text() == "typed");
  CHECK(saved.sources->find(header)->text() == "saved");
  CHECK(tried.sources->find(header)->text() == "tried");
  CHECK(typed.sources->digest != saved.sources->digest);
  CHECK(std::ranges::count(typed.places, (root / "missing.h").string()) == 1);
}
