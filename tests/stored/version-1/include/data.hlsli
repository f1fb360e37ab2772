#pragma once
RWStructuredBuffer<float> data;
