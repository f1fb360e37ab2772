// Expected: an error at numthread, or a warning that names it.
RWBuffer<uint> Bins;
[numthread(64, 1, 1)] void Count(uint i : SV_DispatchThreadID) { Bins[i] += 1; }
float4 Show(float4 p : SV_Position) : SV_Target { return p; }
