// Expected: the error names ELEM_TYPE and says how to define it.
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { ELEM_TYPE v[]; };
void main() { v[0] = v[1]; }
