// Two passes of automatic exposure in one file. Each entry point gets its own figures.

Texture2D<float4> Scene : register(t0);
SamplerState Linear : register(s0);
RWStructuredBuffer<uint> Histogram : register(u0);

cbuffer Exposure : register(b0) {
  float MinLogLuminance;
  float InverseLogRange;
  float Scale;
};

groupshared uint Bins[256];

float Luminance(float3 colour) {
  return dot(colour, float3(0.2126, 0.7152, 0.0722));
}

[numthreads(16, 16, 1)]
void CountLuminance(uint3 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  Bins[thread] = 0;
  GroupMemoryBarrierWithGroupSync();

  float level = (log2(Luminance(Scene[pixel.xy].rgb) + 1e-5) - MinLogLuminance) * InverseLogRange;
  InterlockedAdd(Bins[uint(saturate(level) * 255.0)], 1);
  GroupMemoryBarrierWithGroupSync();

  InterlockedAdd(Histogram[thread], Bins[thread]);
}

float4 ToneMap(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
  float3 colour = Scene.Sample(Linear, uv).rgb * Scale;
  colour /= 1.0 + Luminance(colour);
  return float4(select(colour < 0.0031308, 12.92 * colour, 1.055 * pow(colour, 1.0 / 2.4) - 0.055), 1.0);
}
