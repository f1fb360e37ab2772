// Expected: an error.
float4 main(float4 v : COLOR) : SV_Target { return v * unhandledCount; }
