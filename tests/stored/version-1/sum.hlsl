// shadergauge: budget.scalar_registers = 100
#include "/Engine/data.hlsli"
#include <data.hlsli>

[numthreads(64, 1, 1)]
void CSMain(uint id : SV_DispatchThreadID) {
  for (int tap = 1; tap < TAPS; ++tap)
    data[id] += data[id + tap * QUALITY];
}
