// Takes a driver's place in a runtime, and leads to the real one through the Vulkan loader and the validation layer.
// The runtime's folder, which is the worker's working folder, holds `environment` with a NAME=value on each line.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

extern "C" void* vk_icdGetInstanceProcAddr(void* instance, const char* name) {
  static const auto from_loader = [] {
    std::ifstream file("environment");
    for (std::string variable, value; std::getline(file, variable, '=') && std::getline(file, value);) {
      setenv(variable.c_str(), value.c_str(), 1);
    }
    // The layer prints to standard output, which the server would throw away.
    if (std::freopen(std::getenv("LOG"), "a", stdout) == nullptr) {
      std::abort();
    }
    void* loader = dlopen(std::getenv("LOADER"), RTLD_NOW);
    return reinterpret_cast<void* (*)(void*, const char*)>(dlsym(loader, "vkGetInstanceProcAddr"));
  }();
  return from_loader(instance, name);
}
